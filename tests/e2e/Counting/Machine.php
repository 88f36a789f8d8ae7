<?php

declare(strict_types=1);

namespace Tests\Counting;

use RuntimeException;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

/**
 * An application's machine, with several users and a /tmp of its own.
 *
 * Each command gets a private mount namespace. A test bed that lies in root's home is mounted there again under an
 * open folder, so no permission changes outside the test's own folders.
 */
final class Machine
{
    /** What the commands see as /tmp. */
    public readonly string $tmp;

    public function __construct(
        private readonly App $app,
        private readonly bool $isReadOnly = false,
    ) {
        posix_geteuid() === 0 || throw new RuntimeException('Only root can run a command as another user.');
        chmod($this->tmp = Testbed::folder(), 0o1777);
    }

    public function start(string $user, string ...$command): Process
    {
        $needed = [Testbed::root(), dirname(Testbed::libraries()), $this->app->path];
        $script = ['set -e'];
        foreach ($needed as $at => $folder) {
            $script[] = sprintf('exec %d<%s', $at + 5, escapeshellarg($folder));
        }
        $script[] = 'mount --bind ' . escapeshellarg($this->tmp) . ' /tmp';
        foreach (array_unique(array_filter(array_map(self::shutFolderAbove(...), $needed))) as $folder) {
            $script[] = sprintf('mkdir -p %1$s; mount -t tmpfs -o mode=755 none %1$s', escapeshellarg($folder));
        }
        foreach ($needed as $at => $folder) {
            $bind = 'mkdir -p %2$s; mount --no-canonicalize --bind /proc/self/fd/%1$d %2$s; exec %1$d<&-';
            $script[] = sprintf($bind, $at + 5, escapeshellarg($folder));
        }
        $path = escapeshellarg($this->app->path);
        $script[] = $this->isReadOnly ? "mount -o remount,bind,ro {$path}" : '';
        $script[] = "cd {$path}; exec setpriv --reuid=\"\$0\" --regid=\"\$(id -g \"\$0\")\" --clear-groups \"\$@\"";

        return new Process([
            'unshare',
            '--mount',
            '--propagation=private',
            'sh',
            '-c',
            implode("\n", $script),
            $user,
            ...$command,
        ], env: ['HOME' => '/nonexistent', ...$this->app->processEnv]);
    }

    public function run(string $user, string ...$command): Process
    {
        return $this->start($user, ...$command)->wait();
    }

    public function artisan(string $user, string ...$arguments): Process
    {
        return $this->run($user, PHP_BINARY, 'artisan', ...$arguments);
    }

    /** Whatever its exit code. */
    public function json(string $user, string ...$arguments): array
    {
        $run = $this->artisan($user, ...$arguments, ...['--json']);

        return json_decode($run->output(), true) ?? throw new RuntimeException($run->text());
    }

    /** The topmost that other users may not enter. */
    private static function shutFolderAbove(string $path): ?string
    {
        for ($shut = null; ($path = dirname($path)) !== '/';) {
            $shut = (fileperms($path) & 0o001) === 0 ? $path : $shut;
        }

        return $shut;
    }
}
