<?php

declare(strict_types=1);

namespace Tests\Support;

use RuntimeException;

/** A child process. It is killed when the test ends, if it is still running. */
final class Process extends Result
{
    /** @var array<int, self> */
    private static array $all = [];

    public readonly int $pid;

    private $handle;

    private string $files;

    public function __construct(array $command, ?string $folder = null, array $env = [])
    {
        $this->command = $command;
        $this->files = Testbed::folder();
        $streams = [
            ['file', '/dev/null', 'r'],
            ['file', "{$this->files}/out", 'a'],
            ['file', "{$this->files}/err", 'a'],
        ];
        // Its own process group, so that what it starts can be ended with it.
        $this->handle = proc_open(
            ['setsid', ...array_map(strval(...), $command)],
            $streams,
            $_pipes,
            $folder,
            self::environment($env),
        );
        $this->pid = proc_get_status($this->handle)['pid'];
        if (self::$all === []) {
            register_shutdown_function(self::killAll(...));
        }
        self::$all[$this->pid] = $this;
    }

    /** `$env` on top of this process's own, from which settings for the product are left out. Null unsets. */
    public static function environment(array $env): array
    {
        $isSetting = static fn($name) => preg_match('/^(QUEEN_(?!MONITOR_TESTBED)|REDIS_)/', $name) === 1;
        $inherited = array_filter(getenv(), static fn($name) => !$isSetting($name), ARRAY_FILTER_USE_KEY);

        return array_map(strval(...), array_filter([...$inherited, ...$env], static fn($value) => $value !== null));
    }

    /** Starts PHP's web server on loopback with these arguments, and gives its address once it listens. */
    public static function serve(array $php, array $arguments, string $folder, array $env = []): string
    {
        $address = '127.0.0.1:' . Testbed::freePort();
        $server = new self([...$php, '-S', $address, ...$arguments], $folder, $env);
        for ($deadline = time() + 60; !str_contains($server->text(), 'started'); usleep(10_000)) {
            if (time() > $deadline || !$server->isRunning()) {
                throw new RuntimeException("The web server did not start: {$server->text()}");
            }
        }

        return "http://{$address}";
    }

    /** Runs a command to its end, whatever its exit code. */
    public static function run(array $command, ?string $folder = null, array $env = [], int $seconds = 180): self
    {
        return (new self($command, $folder, $env))->wait($seconds);
    }

    /** Processor time of all children that have ended, the kernel's included. */
    public static function cpuMicroseconds(): int
    {
        $used = getrusage(1);

        return (
            (1_000_000 * ($used['ru_utime.tv_sec'] + $used['ru_stime.tv_sec']))
            + $used['ru_utime.tv_usec']
            + $used['ru_stime.tv_usec']
        );
    }

    public static function killAll(): void
    {
        foreach (self::$all as $process) {
            $process->kill();
        }
    }

    public function isRunning(): bool
    {
        if ($this->exitCode === null && !($status = proc_get_status($this->handle))['running']) {
            $this->exitCode = $status['signaled'] ? 128 + $status['termsig'] : $status['exitcode'];
            unset(self::$all[$this->pid]);
        }

        return $this->exitCode === null;
    }

    public function wait(int $seconds = 180): self
    {
        for ($deadline = time() + $seconds; $this->isRunning(); usleep(5000)) {
            if (time() > $deadline) {
                throw new RuntimeException("Still running after {$seconds} s: {$this->describe()}");
            }
        }

        return $this;
    }

    public function signal(int $signal): self
    {
        if ($this->isRunning()) {
            posix_kill($this->pid, $signal);
        }

        return $this;
    }

    /** SIGTERM, and waits. */
    public function stop(): self
    {
        return $this->signal(SIGTERM)->wait();
    }

    /** SIGKILL to it and all that it started. */
    public function kill(): self
    {
        if ($this->isRunning()) {
            posix_kill(-$this->pid, SIGKILL);
        }

        return $this->signal(SIGKILL)->wait();
    }

    public function output(): string
    {
        return file_get_contents("{$this->files}/out");
    }

    public function errors(): string
    {
        return file_get_contents("{$this->files}/err");
    }
}
