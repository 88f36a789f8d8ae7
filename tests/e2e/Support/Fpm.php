<?php

declare(strict_types=1);

namespace Tests\Support;

/** Debian's PHP-FPM with the extension and one child. */
final class Fpm
{
    public readonly Process $master;

    private string $folder;

    public function __construct()
    {
        $build = Process::run([Testbed::root() . '/bin/build'], env: ['PHP_VERSION_WANTED' => '8.2'], seconds: 3600);
        $this->folder = Testbed::folder();
        // A copy, so that a reload finds the same build.
        copy(trim($build->succeeded()->output()), "{$this->folder}/queen_monitor.so");
        file_put_contents("{$this->folder}/fpm.conf", <<<INI
            error_log = {$this->folder}/fpm.log
            process_control_timeout = 60
            [www]
            listen = {$this->folder}/socket
            pm = static
            pm.max_children = 1
            catch_workers_output = yes
            INI);
        $this->master = new Process([
            '/usr/sbin/php-fpm8.2',
            '--nodaemonize',
            '--allow-to-run-as-root',
            '-y',
            "{$this->folder}/fpm.conf",
        ], env: Testbed::loading("{$this->folder}/queen_monitor.so"));
    }

    public function log(): string
    {
        return is_file("{$this->folder}/fpm.log") ? file_get_contents("{$this->folder}/fpm.log") : '';
    }

    public function get(string $script, array $query = []): string
    {
        return FastCgi::get("{$this->folder}/socket", $script, ['QUERY_STRING' => http_build_query($query)]);
    }
}
