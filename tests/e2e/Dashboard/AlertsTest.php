<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Testbed;

final class AlertsTest extends DashboardTestCase
{
    public function testWhileTheStoreIsDownIncidentsAreStillListedAndAChangeSaysWhyItFailed(): void
    {
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port = Testbed::freePort()]);
        $redis = $this->ownRedis($port);
        self::backUp($app, 'default');
        $app->artisan('queen:check');
        $visitor = (new Visitor($app->serve()))->get('/queen/alerts');
        $redis->kill();

        $this->assertStringContainsString((string) $port, $visitor->submit('.acknowledge')->text('#flash .error'));
        $this->assertStringContainsString('Long wait on database:default', $visitor->text('#open'));
    }
}
