<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Metrics\Scrape;
use Tests\Support\Testbed;

final class UpTest extends DashboardTestCase
{
    private const TOKEN = ['Authorization: Bearer ' . Scrape::BEARER];

    public function testItIs200OnlyWhenHealthyAndNeedsNoSession(): void
    {
        $app = $this->app([...Scrape::ENV, 'SESSION_DRIVER' => 'redis', 'REDIS_PORT' => Testbed::freePort()]);
        $visitor = new Visitor($app->serve());
        $answer = static fn() => [$visitor->get('/queen/up', self::TOKEN)->status, $visitor->json()['verdict']];
        $this->assertSame([503, 'unknown'], $answer());

        $app->start('queue:work');
        $this->eventually(fn() => $this->assertSame([200, 'healthy'], $answer()));
        // The first healthy answer may have measured the queue a moment before the worker reported.
        $this->assertSame($app->json('queen:status'), $visitor->get('/queen/up', self::TOKEN)->json());
        $this->assertArrayNotHasKey('set-cookie', $visitor->headers);
        $this->assertStringContainsString('no-store', $visitor->headers['cache-control']);

        self::backUp($app, 'forgotten');
        $this->assertSame([503, 'attention'], $answer());
        $this->assertSame('database:forgotten', $visitor->json()['findings'][0]['subject']);

        $app->env(['QUEEN_MONITOR_STORE' => 'redis']);
        $this->assertSame([503, 'unknown'], $answer());
    }

    public function testItIsEnabledAndGuardedLikeTheMetricsWithoutTheDashboardAndInMaintenance(): void
    {
        $app = $this->app(['QUEEN_DASHBOARD_ENABLED' => 'false', 'QUEEN_MONITOR_UP_PATH' => '/internal/up/']);
        $app->artisan('route:cache')->succeeded();
        $visitor = new Visitor($app->serve());
        $this->assertSame(404, $visitor->get('/internal/up', self::TOKEN)->status);

        $app->env([...Scrape::ENV, 'QUEEN_METRICS_TOKEN' => 'short']);
        $this->assertSame(404, $visitor->get('/internal/up', ['Authorization: Bearer short'])->status);

        $app->env(Scrape::ENV)->artisan('down')->succeeded();
        foreach ([[], [self::TOKEN[0] . 'x']] as $headers) {
            $this->assertSame(401, $visitor->get('/internal/up', [...$headers, ...Visitor::JSON])->status);
            $this->assertSame(['message'], array_keys($visitor->json()));
        }
        $this->assertContains('maintenance', array_column(
            $visitor->get('/internal/up', self::TOKEN)->json()['findings'],
            'kind',
        ));
    }
}
