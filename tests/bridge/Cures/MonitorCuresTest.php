<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use PDO;
use Tests\Bridge\Alerts\AlertTestCase;
use Tests\Cures\PrintedCure;
use Tests\Support\App;

/** Findings about the monitor, its settings, and what it cannot see. */
final class MonitorCuresTest extends AlertTestCase
{
    public function testAMissingJobIsFoundWaitingAndGoesOnceItRuns(): void
    {
        $app = $this->alerting()->configure('queen-monitor', [
            'alerts' => ['rules' => [['class' => 'Mishap', 'every' => '5m']]],
        ]);
        $app->run('App\Failures\Mishap::dispatch()');
        $this->check($app, minutesOn: -10);

        $cure = PrintedCure::of($app, 'missing_job');
        array_map($cure->run(...), ['queen:jobs', 'queen:locks', 'schedule:list']);
        $this->assertSame(1, json_decode($cure->run('queen:queues', '--json'), true)['queues'][0]['pending']);
        $app->work()->succeeded();

        $cure->mended();
    }

    public function testQueuesWithoutTheirTableAreReadOnceItIsMade(): void
    {
        $app = $this->app()->write('database/database.sqlite', '');

        $cure = PrintedCure::of($app, 'unreadable_queues');
        $doctors = PrintedCure::ofDoctor($app, 'queue_unreachable');
        $cure->run('migrate');

        $cure->mended();
        $doctors->mended();
    }

    public function testWhatACacheWithoutItsTableHidesIsReadOnceItIsMade(): void
    {
        $app = $this->app()->write('database/database.sqlite', '');

        $cure = PrintedCure::of($app, 'unread');
        $doctors = PrintedCure::ofDoctor($app, 'unchecked');
        $cure->run('migrate');

        $cure->mended();
        $doctors->mended();
    }

    public function testAStoreThatIsMisnamedIsNotTakenForOneThatIsDown(): void
    {
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'sqlight']);

        $cure = PrintedCure::of($app, 'store');
        $this->assertArrayNotHasKey('check_not_run', PrintedCure::findings($app));
        $this->assertStringContainsString(
            'QUEEN_MONITOR_STORE',
            $app->artisan(...$cure->command('queen:doctor'))->text(),
        );
        $doctors = PrintedCure::ofDoctor($app, 'settings');
        $app->env(['QUEEN_MONITOR_STORE' => 'sqlite']);

        $cure->mended();
        $doctors->mended();
    }

    public function testAMistypedConnectionIsSetAsPrinted(): void
    {
        PrintedCure::of($this->app(['QUEUE_CONNECTION' => 'databse']), 'configuration')->set()->mended();
    }

    public function testARuleWhoseRouteHasNoAddressStillAppliesAndNamesTheVariable(): void
    {
        $hook = $this->receivers->env['QUEEN_NOTIFY_SLACK_WEBHOOK'];
        $app = $this->alerting(['QUEEN_NOTIFY_SLACK_WEBHOOK' => '', 'QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $app->configure('queen-monitor', [
            'alerts' => ['rules' => [['kind' => 'long_wait', 'threshold' => 20, 'route' => 'slack']]],
        ]);
        $this->backlog($app, ['default' => 30]);

        $cure = PrintedCure::of($app, 'configuration');
        $doctors = PrintedCure::ofDoctor($app, 'alert_rules');
        $this->assertStringContainsString('route slack, which has no address here', $cure->finding['message']);
        $app->artisan('queen:check');
        $this->assertSame(['Long wait on database:default'], $this->receivers->titles('mail'));

        $cure->set($hook)->mended();
        $doctors->mended();
        $this->check($app);
        $this->assertTold(['Long wait on database:default']);
    }

    public function testADamagedRecordOfAlertsIsMendedByTheNextCheckAndNoAlertIsRepeated(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $this->backlog($app, ['default' => 600]);
        $this->check($app);
        (new PDO("sqlite:{$app->path}/storage/queen-monitor/monitor.sqlite"))->exec(
            "update entries set value = '\"torn\"' where key like '%alerts/state/%'",
        );

        $cure = PrintedCure::of($app, 'alert_state');
        $app->artisan(...$cure->command('queen:check'));

        $cure->mended();
        $this->assertTold(['Long wait on database:default']);
    }

    public function testCountingIsTurnedOnAsPrintedWhereverItWasTurnedOff(): void
    {
        // As the official client's `job_metrics.enabled` is kept, with no variable to remove.
        $app = $this->app()->write('config/queen.php', '<?php return ["as_written" => ["job_metrics" => false]];');

        $doctors = PrintedCure::ofDoctor($app, 'counting_off');
        $cure = PrintedCure::of($app, 'counting_off')->set();
        $cure->run('queue:restart');

        $cure->mended();
        $doctors->mended();
    }

    public function testNamingTheQueuesOfADriverThatCannotListThemCostsNoOtherItsThreshold(): void
    {
        $app = $this->onAnotherDriver();

        $cure = PrintedCure::of($app, 'incomplete_list');
        $this->setWaits($app, str_replace('NAME', 'mail', $cure->take("/'other:NAME'.*/")));

        $cure->mended();
        $this->assertSame(
            ['default' => 60, 'mail' => 60],
            array_column($this->judgement($app)['queues'], 'threshold', 'queue'),
        );
    }

    public function testABacklogWithNoAgeIsWatchedByItsDepth(): void
    {
        $app = $this->onAnotherDriver();

        PrintedCure::of($app, 'unmeasured_wait')->set('5')->mended();

        $this->assertArrayHasKey('depth', PrintedCure::findings($app));
    }

    public function testThePrintedEntryCoversEveryQueueAndLeavesTheOthersTheirOwn(): void
    {
        $app = $this->setWaits($this->app(), "'database:mail' => 5");

        $cure = PrintedCure::of($app, 'no_threshold');
        $this->setWaits($app, "'database:mail' => 5, " . $cure->take("/'\\*' => \\d+/"));

        $cure->mended();
        $this->assertEquals(
            ['default' => 60, 'mail' => 5],
            array_column($this->judgement($app)['queues'], 'threshold', 'queue'),
        );
    }

    public function testUncountedFailuresAreListedByThePrintedCommand(): void
    {
        $app = $this->alerting(['QUEEN_JOB_METRICS' => 'false']);
        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        $app->env(['QUEEN_JOB_METRICS' => null]);

        $cure = PrintedCure::of($app, 'uncounted_failures');
        $this->assertStringContainsString('It broke', $cure->run('queen:failed'));
    }

    /** It tells only how many jobs a queue has. */
    private function onAnotherDriver(): App
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'other']);

        return $app->configure('queue', [
            'connections' => ['other' => ['driver' => 'other']],
        ])->write('routes/console.php', '<?php
            Queue::extend("other", fn () => new class {
                function connect() { return new class extends Illuminate\Queue\NullQueue { function pendingSize($queue = null) { return 7; } }; }
            });');
    }

    private function setWaits(App $app, string $entries): App
    {
        return $app->write('config/queen-monitor.php', "<?php return ['waits' => [{$entries}]];");
    }
}
