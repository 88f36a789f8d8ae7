<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Testbed;

final class OverviewTest extends DashboardTestCase
{
    public function testTheVerdictNamesTheWorstThingAndAgreesWithThePageAsABacklogDrains(): void
    {
        $app = $this->app();
        $visitor = new Visitor($app->serve());
        $verdictIs = fn(string $start) => $this->eventually(fn() => $this->assertStringStartsWith(
            $start,
            $visitor->get('/queen')->text('#verdict > p'),
        ));
        $app->start('queue:work', '--sleep=0.1');

        self::backUp($app, 'forgotten');
        $verdictIs('Needs attention. No worker serves database:forgotten');
        $this->assertSame('No worker', $visitor->texts('#queues .badge')[0]);
        $this->assertSame('php artisan queue:work database --queue=forgotten', $visitor->texts('#verdict .command')[0]);
        $link = $visitor->attribute('[data-kind=no_workers] .actions a', 'href');
        $this->assertStringContainsString('No worker serves', $visitor->get($link)->text('#related'));
        $app->artisan('queen:check');
        $this->assertStringContainsString('alert opened', $visitor->get('/queen')->text('[data-kind=no_workers]'));

        // No check runs from here on, so the incidents stay open.
        $app->work('--queue=forgotten')->succeeded();
        $this->assertMatchesRegularExpression(
            '/^Healthy\. 1 worker running, and 1 job processed (since counting began at \d\d:\d\d UTC|in the last hour)\.$/',
            $visitor->get('/queen')->text('#verdict'),
        );
        $this->assertSame('1', $visitor->texts('#figures dt + dd')[0]);
        $this->assertSame([], $visitor->texts('#queues .badge.error'));
        $this->assertStringContainsString('It is no longer found', $visitor->get('/queen/alerts')->text('#open'));
        $this->assertStringContainsString('no longer found', $visitor->get($link)->text('#gone'));
        $this->assertSame([], $visitor->texts('#related'));

        $app->run('App\Dashboard\Charge::dispatch()');
        $verdictIs('Worth a look. App\Dashboard\Charge failed its last run, with a new error.');
    }

    public function testPausesMaintenanceAndAnIncompleteListAreNamedBesideTheQueues(): void
    {
        $this->ownRedis($port = Testbed::freePort(), '--rename-command', 'SCAN', '');
        $app = $this->app(['QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]);
        $visitor = new Visitor($app->serve());

        $app->artisan('queue:pause', 'redis:default')->succeeded();
        $this->assertSame(['Paused'], $visitor->get('/queen')->texts('#queues .badge'));
        $this->assertSame('Resume', $visitor->get('/queen?kind=all')->text('[data-kind=paused] .next button'));
        $this->assertStringContainsString('queues on redis may be incomplete', $visitor->text('#queues .caveat'));

        $app->artisan('queue:resume', 'redis:default')->succeeded();
        $app->artisan('down')->succeeded();
        $this->assertSame(['Maintenance'], $visitor->get('/queen')->texts('#queues .badge'));
    }

    public function testEachFindingLeadsToAPageThatShowsWhatItIsAbout(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 3600, 'QUEEN_WAIT_THRESHOLD' => 'soon']);
        $app->write('config/queen-monitor.php', <<<'PHP'
            <?php return ['alerts' => ['rules' => [
                ['kind' => 'long_running', 'class' => 'Ship', 'threshold' => '1 second'],
                ['kind' => 'failure_rate', 'class' => 'Charge', 'threshold' => '2%', 'min_attempts' => 1],
            ]]];
            PHP);
        $app->run(
            'App\Dashboard\Charge::dispatch("Declined", tries: 1); App\Dashboard\Ship::dispatch([], base_path("never"))',
        );
        $worker = $app->start('queue:work', '--timeout=3000');
        self::backUp($app, 'forgotten');
        $visitor = new Visitor($app->serve());
        $this->eventually(static fn() => $visitor->get('/queen?kind=all')->texts('[data-kind=long_running]') !== []);
        $app->artisan('queen:check');

        foreach ([
            'no_workers' => ['#related', 'No worker serves database:forgotten'],
            'long_running' => ['#running', "pid {$worker->pid}"],
            'failure_rate' => ['#groups', 'Declined'],
            'configuration' => ['#problems', 'QUEEN_WAIT_THRESHOLD'],
        ] as $kind => [$place, $words]) {
            $link = $visitor->get('/queen?kind=all')->attribute(
                "[data-kind={$kind}] " . ($kind === 'failure_rate' ? '.next a' : '.actions a'),
                'href',
            );
            $this->assertNotNull($link, "{$kind}: {$visitor->text('#verdict')}");
            $this->assertStringContainsString($words, $visitor->get($link)->text($place), $kind);
        }
    }
}
