<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Metrics\Scrape;
use Tests\Support\Testbed;

final class UpTest extends DashboardTestCase
{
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
}
