<?php

declare(strict_types=1);

namespace Tests\Bridge\Metrics;

use Tests\Bridge\Support\InOneProcess;
use Tests\Metrics\Scrape;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class RouteTest extends TestCase
{
    use InOneProcess;

    public function testOnlyTheTokenOpensTheRouteAndOnlyWhileItIsOn(): void
    {
        $app = $this->app(['QUEEN_METRICS_TOKEN' => Scrape::BEARER]);
        $site = $app->serve();
        $this->assertSame(404, (new Scrape($site))->status);

        $app->env(Scrape::ENV);
        foreach ([null, '', substr(Scrape::BEARER, 0, -1), Scrape::BEARER . 'x'] as $token) {
            $refused = new Scrape($site, $token);
            $this->assertSame(401, $refused->status);
            $this->assertStringStartsWith('Bearer', $refused->headers['www-authenticate']);
        }

        $scrape = new Scrape($site);
        $this->assertSame(200, $scrape->status);
        $this->assertStringContainsString('text/plain; version=0.0.4; charset=utf-8', $scrape->headers['content-type']);
        $this->assertStringContainsString('no-store', $scrape->headers['cache-control']);
        $this->assertArrayNotHasKey('set-cookie', $scrape->headers);
        $this->assertSame('', $app->log());
    }

    public function testAShortTokenKeepsTheRouteShutAndIsReported(): void
    {
        $short = substr(Scrape::BEARER, 0, 31);
        $app = $this->app([...Scrape::ENV, 'QUEEN_METRICS_TOKEN' => $short]);

        $this->assertSame(404, (new Scrape($app->serve(), $short))->status);
        $this->assertStringContainsString('QUEEN_METRICS_TOKEN', $app->log());
        $this->assertStringNotContainsString($short, $app->log());
        $this->assertSame(0, $app->work()->exitCode);
    }

    public function testItWorksWithRoutesCachedWhileItWasOffAndInMaintenance(): void
    {
        $app = $this->app(['QUEEN_METRICS_PATH' => '/internal/metrics/']);
        $app->artisan('route:cache')->succeeded();
        $app->env(Scrape::ENV)->artisan('config:cache')->succeeded();
        $app->artisan('down')->succeeded();

        $this->assertSame(0, (new Scrape($app->serve(), path: 'internal/metrics'))->sum('queen_queue_depth'));
    }

    public function testAnUnreadableStoreIsA503AndAFailingQueueIsNot(): void
    {
        $app = $this->app([...Scrape::ENV, 'REDIS_PORT' => Testbed::freePort()]);
        $app->write('config/queen-monitor.php', "<?php return ['waits' => ['redis:default' => 60]];");
        $site = $app->serve();

        $this->assertSame(
            [
                'queen_queue_pending_jobs{connection="database",queue="default"}' => 0,
                'queen_monitor_probe_up{connection="database",queue="default"}' => 1,
                'queen_monitor_probe_up{connection="redis",queue="default"}' => 0,
            ],
            (new Scrape($site))->samples('queen_queue_pending_jobs', 'queen_monitor_probe_up'),
        );

        $app->env(['QUEEN_MONITOR_STORE' => 'redis']);
        $scrape = new Scrape($site);
        $this->assertSame(503, $scrape->status);
        $this->assertStringContainsString('Redis', $scrape->body);
        $this->assertSame([], $scrape->samples('queen_'));
    }
}
