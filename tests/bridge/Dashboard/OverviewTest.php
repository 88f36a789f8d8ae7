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

        $this->assertCount(8, $visitor->get('/queen')->texts('#queues .badge.error'));
        $this->assertStringStartsWith('1,001 queues', $visitor->text('#queues h2'));
        $this->assertCount(3, $visitor->texts('#verdict .finding'));
        $this->assertLessThan(200_000, strlen($visitor->body));

        $this->assertStringStartsWith('998 more incidents', $visitor->text('#all-findings'));
        $visitor->get($visitor->attribute('#all-findings', 'href'));
        $visitor->get($visitor->attribute('#verdict a[rel=next]', 'href'));
        $this->assertStringStartsWith('21 to 40 of 1,00', $visitor->text('#verdict .paging'));

        $this->assertCount(25, $visitor->get('/queen/queues')->texts('#queues .badge.error'));
        $this->assertSame(['tenant-777'], $visitor->get('/queen/queues?search=TENANT-777')->texts('#queues tbody a'));
        $this->assertSame(['default'], $visitor->get('/queen?search=not+worked')->texts('#queues tbody a'));
    }

    public function testAFindingOffersAButtonInPlaceOfItsCommandToThoseWhoMayPressIt(): void
    {
        $app = $this->app();
        self::backUp($app, "it's");
        $app->env(['QUEEN_WAIT_THRESHOLD' => 0]);
        $app->artisan('queue:pause', "database:it's")->succeeded();
        $visitor = (new Visitor($app->serve()))->get('/queen');
        $this->assertSame([['Resume'], []], [
            $visitor->texts('[data-kind=no_workers] .next button'),
            $visitor->texts('[data-kind=no_workers] .next code'),
        ]);
        $this->assertSame("database:it's", $visitor->attribute('[data-kind=no_workers] .next [name=name]', 'value'));

        $app->env(['APP_ENV' => 'production'])->write(
            'routes/web.php',
            '<?php Gate::define("viewQueenDashboard", fn (?object $user) => true);',
        );
        $visitor = (new Visitor($app->serve()))->get('/queen');
        $this->assertStringStartsWith('php artisan queue:resume', $visitor->text('[data-kind=no_workers] .next code'));
    }
}
