<?php

declare(strict_types=1);

namespace Tests\Metrics;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\FastCgi;
use Tests\Support\Fpm;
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
        $socket = Testbed::folder() . '/socket';
        new Process([dirname(PHP_BINARY) . '/php-cgi', '-b', $socket]);
        $this->eventually(static fn() => file_exists($socket));

        foreach ([1, 2] as $jobs) {
            $app->run('Queue::push(new App\Queues\Chore)');
            $app->work()->succeeded();
            $this->assertStringContainsString(
                "outcome=\"processed\"} {$jobs}\n",
                FastCgi::get($socket, "{$app->path}/public/index.php", [
                    'REQUEST_URI' => '/queen/metrics',
                    'SCRIPT_NAME' => '/index.php',
                    'HTTP_HOST' => 'localhost',
                    'HTTP_AUTHORIZATION' => 'Bearer ' . Scrape::BEARER,
                ]),
            );
        }
    }

    #[Group('release')]
    public function testAnFpmChildPublishesFoldsAndRenders(): void
    {
        [$app, $fpm] = [$this->app(), new Fpm()];
        $app->write(
            'settings.json',
            $app->run('return json_encode(app(QueenMonitor\Servers\Store\ExtensionSettings::class)->all())'),
        );
        $app->write('metrics.php', '<?php
            queen_monitor_configure(file_get_contents(__DIR__ . "/settings.json"));
            queen_monitor_ask(json_encode(["ask" => "refresh"]));
            echo queen_monitor_ask(json_encode(["ask" => "metrics"]))[1];');
        $this->eventually(static fn() => str_contains($fpm->log(), 'ready to handle connections'));

        foreach ([1, 2] as $jobs) {
            $app->run('Queue::push(new App\Queues\Chore)');
            $app->work()->succeeded();
            $this->assertStringContainsString(
                "outcome=\"processed\"} {$jobs}\n",
                $fpm->get("{$app->path}/metrics.php"),
            );
        }
    }
}
