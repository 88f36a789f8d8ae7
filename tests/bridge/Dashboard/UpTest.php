<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\DashboardTestCase;
use Tests\Dashboard\Visitor;
use Tests\Metrics\Scrape;

final class UpTest extends DashboardTestCase
{
    use InOneProcess;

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
