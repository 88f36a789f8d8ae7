<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use RuntimeException;
use Tests\Support\Process;
use Tests\Support\Testbed;

/** A real nginx that serves an application under a sub-folder, and nothing outside it. */
final class Nginx
{
    public const FOLDER = '/shop';

    /** With the sub-folder. */
    public readonly string $site;

    private readonly int $port;

    public function __construct()
    {
        Process::run([Testbed::root() . '/bin/setup', 'browser'], seconds: 900)->succeeded();
        $this->port = Testbed::freePort();
        $this->site = "http://127.0.0.1:{$this->port}" . self::FOLDER;
    }

    /** Runs until the test ends. The sub-folder is cut from the path that the application sees. */
    public function proxyTo(string $application, string $directives = ''): void
    {
        [$files, $folder] = [Testbed::folder(), self::FOLDER];
        $temporary = implode(' ', array_map(static fn($kind) => "{$kind}_temp_path {$files}/{$kind};", [
            'client_body',
            'proxy',
            'fastcgi',
            'uwsgi',
            'scgi',
        ]));
        file_put_contents("{$files}/nginx.conf", <<<CONF
            daemon off;
            master_process off;
            pid {$files}/pid;
            events {}
            http {
                access_log off;
                {$temporary}
                server {
                    listen 127.0.0.1:{$this->port};
                    location {$folder}/ { proxy_pass {$application}/; {$directives} }
                    location / { return 404; }
                }
            }
            CONF);
        $binary = dirname(Testbed::libraries()) . '/nginx/usr/sbin/nginx';
        $server = new Process([$binary, '-e', 'stderr', '-p', $files, '-c', "{$files}/nginx.conf"]);
        for ($deadline = time() + 60; !is_file("{$files}/pid"); usleep(10_000)) {
            if (time() > $deadline || !$server->isRunning()) {
                throw new RuntimeException("nginx did not start: {$server->text()}");
            }
        }
    }
}
