<?php

declare(strict_types=1);

namespace Tests\Metrics;

use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** The test bed's FPM is PHP 8.2, on which Laravel 13 does not run. So each half is tried where it can be. */
final class FastCgiTest extends TestCase
{
    public function testOneLongLivedProcessServesTheCachedRouteWithCurrentFigures(): void
    {
        $app = $this->app(Scrape::ENV);
        $app->artisan('route:cache')->succeeded();
        $address = '127.0.0.1:' . Testbed::freePort();
        new Process([dirname(PHP_BINARY) . '/php-cgi', '-b', $address]);

        foreach ([1, 2] as $jobs) {
            $app->run('Queue::push(new App\Queues\Chore)');
            $app->work()->succeeded();
            $this->assertStringContainsString(
                "outcome=\"processed\"} {$jobs}\n",
                $this->request($address, "{$app->path}/public/index.php"),
            );
        }
    }

    public function testAnFpmChildPublishesFoldsAndRenders(): void
    {
        $module = trim(
            Process::run(
                [Testbed::root() . '/bin/build'],
                env: ['PHP_VERSION_WANTED' => '8.2'],
                seconds: 3600,
            )->succeeded()->output(),
        );
        $app = $this->app();
        $address = '127.0.0.1:' . Testbed::freePort();
        $app->write(
            'settings.json',
            $app->run('return json_encode(app(QueenMonitor\Native\NativeSettings::class)->all())'),
        );
        $app->write('metrics.php', '<?php
            queen_monitor_configure(file_get_contents(__DIR__ . "/settings.json"));
            queen_monitor_ask(json_encode(["ask" => "refresh"]));
            echo queen_monitor_ask(json_encode(["ask" => "metrics"]))[1];');
        $app->write(
            'fpm.conf',
            "[global]\nerror_log = {$app->path}/fpm.log\n[web]\nlisten = {$address}\npm = static\npm.max_children = 1\n",
        );
        new Process([
            '/usr/sbin/php-fpm8.2',
            '-n',
            '-F',
            '-R',
            '-y',
            "{$app->path}/fpm.conf",
            '-d',
            "extension={$module}",
        ]);

        foreach ([1, 2] as $jobs) {
            $app->run('Queue::push(new App\Queues\Chore)');
            $app->work()->succeeded();
            $this->assertStringContainsString(
                "outcome=\"processed\"} {$jobs}\n",
                $this->request($address, "{$app->path}/metrics.php"),
            );
        }
    }

    /**
     * A GET of the metrics route in FastCGI records: begin, parameters and an empty body.
     *
     * @mago-expect lint:no-error-control-operator The server may not be listening yet.
     */
    private function request(string $address, string $script): string
    {
        $socket = $this->eventually(static fn() => @stream_socket_client("tcp://{$address}"));
        $variables = [
            'REQUEST_METHOD' => 'GET',
            'REQUEST_URI' => '/queen/metrics',
            'SCRIPT_NAME' => '/index.php',
            'SCRIPT_FILENAME' => $script,
            'HTTP_HOST' => 'localhost',
            'HTTP_AUTHORIZATION' => 'Bearer ' . Scrape::BEARER,
        ];
        $pairs = '';
        foreach ($variables as $name => $value) {
            $pairs .= pack('CN', strlen($name), strlen($value) | 0x8000_0000) . $name . $value;
        }
        foreach ([[1, pack('nx6', 1)], [4, $pairs], [4, ''], [5, '']] as [$type, $content]) {
            fwrite($socket, pack('CCnnx2', 1, $type, 1, strlen($content)) . $content);
        }

        $answer = '';
        while (strlen($header = stream_get_contents($socket, 8)) === 8) {
            ['type' => $type, 'length' => $length, 'padding' => $padding] = unpack(
                'x/Ctype/x2/nlength/Cpadding',
                $header,
            );
            $content = substr(stream_get_contents($socket, $length + $padding), 0, $length);
            if ($type === 3) {
                break;
            }
            $answer .= $content;
        }

        return $answer;
    }
}
