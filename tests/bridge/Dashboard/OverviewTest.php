<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\DashboardTestCase;
use Tests\Dashboard\Visitor;

final class OverviewTest extends DashboardTestCase
{
    use InOneProcess;

    public function testAThousandQueuesInTroubleBuryNothingAndEachCanBeFound(): void
    {
        $app = $this->app();
        $app->run('App\Dashboard\Charge::dispatch()');
        $app->work()->succeeded();
        self::backUp($app, ...array_map(static fn($n) => "tenant-{$n}", range(1, 1000)));
        $visitor = new Visitor($app->serve());

        $this->assertCount(25, $visitor->get('/queen')->texts('#queues .badge.error'));
        $this->assertStringStartsWith('1,001 queues', $visitor->text('#queues h2'));
        $this->assertCount(3, $visitor->texts('[data-kind=long_wait]'));
        $this->assertCount(1, $visitor->texts('[data-kind=failure_share]'));
        $this->assertLessThan(200_000, strlen($visitor->body));

        $this->assertSame('997 more of this kind', $visitor->texts('#verdict .more a')[0]);
        $visitor->get($visitor->attribute('#verdict .more a', 'href'));
        $visitor->get($visitor->attribute('#verdict a[rel=next]', 'href'));
        $this->assertStringStartsWith('21 to 40 of 1,000', $visitor->text('#verdict .paging'));

        $this->assertSame(['tenant-777'], $visitor->get('/queen?search=TENANT-777')->texts('#queues tbody a'));
        $this->assertSame(['default'], $visitor->get('/queen?search=not+worked')->texts('#queues tbody a'));
    }
}
