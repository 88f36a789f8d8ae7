<?php

declare(strict_types=1);

namespace Tests\Cures;

use Tests\Alerts\AlertTestCase;
use Tests\Support\Testbed;

/** The cures that start a process. */
final class MonitorCuresTest extends AlertTestCase
{
    public function testThePrintedWorkerIsHeardAtFirstAndAfterAllHaveStopped(): void
    {
        $app = $this->app();
        $start = function (PrintedCure $cure) use ($app) {
            $worker = $app->start(...$cure->command('queue:work'));
            $this->eventually($cure->mended(...));

            return $worker;
        };
        $cure = PrintedCure::of($app, 'no_reports');
        $cure->run('queue:restart');
        $start($cure)->stop();

        $start($this->eventually(static fn() => PrintedCure::of($app, 'no_live_worker')));

        $this->assertSame('healthy', $this->judgement($app)['verdict']);
    }

    public function testJobsThatFellOverAreRunOnceByThePrintedWorkerAndTheFindingEndsAsPromised(): void
    {
        $app = $this->alerting(['QUEUE_CONNECTION' => 'failover', 'REDIS_PORT' => Testbed::freePort()]);
        $app->configure('queue', [
            'connections' => ['failover' => ['driver' => 'failover', 'connections' => ['redis', 'database']]],
        ]);
        $app->run('App\Failures\Mishap::dispatch()');

        $cure = PrintedCure::of($app, 'failed_over');
        $cure->run('queue:work', '--sleep=0');

        $this->assertSame(['App\Failures\Mishap' => ['processed' => 1]], $app->outcomes());
        $app->processEnv['MINUTES_ON'] = 1 + (int) $cure->take('/a warning for (\d+) minutes/');
        $this->assertSame('notice', PrintedCure::findings($app)['failed_over']['severity']);
        $app->processEnv['MINUTES_ON'] = 1 + (24 * 60);
        $cure->mended();
    }

    public function testThePrintedScheduleRunsTheCheckAlsoInMaintenanceMode(): void
    {
        $app = $this->app();
        $follow = static function (PrintedCure $cure) use ($app): void {
            $app->write('routes/console.php', '<?php ' . $cure->take('/Schedule::.*;/'));
            $cure->run('schedule:run');
            $cure->mended();
        };
        $follow(PrintedCure::of($app, 'check_not_run'));

        $app->run(
            'Illuminate\Support\Carbon::setTestNow(now()->subHour()); Artisan::call("queen:check"); Artisan::call("down")',
        );
        $follow(PrintedCure::of($app, 'check_stopped'));
    }
}
