<?php

declare(strict_types=1);

namespace Tests\Doctor;

use PHPUnit\Framework\Attributes\Group;
use Tests\Cures\PrintedCure;

final class WorkersTest extends DoctorTestCase
{
    public function testWorkersAreJudgedByWhatTheyRunWithAndNotByTodaysConfiguration(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 30, 'CACHE_STORE' => 'array']);
        $workers = [$this->worker($app, '--timeout=30'), $this->worker($app, '--timeout=30')];
        $app->env(['DB_QUEUE_RETRY_AFTER' => 900, 'CACHE_STORE' => 'database']);
        $app->artisan('queue:restart')->succeeded();

        $faults = $this->faults($app);

        $this->assertFinding(
            $faults,
            'timeout_not_below_retry_after',
            'error',
            '--timeout=30, but database hands a job out again after 30 s',
        );
        $this->assertFinding($faults, 'no_recycling', 'advice', '2 workers (pid');
        $this->assertFinding($faults, 'after_commit_off', 'advice', 'database');
        $this->assertFinding($faults, 'restart_signal', 'warning', 'array cache driver');
        $this->assertFinding($faults, 'stale_workers', 'warning', 'started before the queue:restart');

        $signal = constant(PrintedCure::ofDoctor($app, 'stale_workers')->take('/SIG\w+/'));
        $limit = PrintedCure::ofDoctor($app, 'no_recycling')->take('/--max-jobs=\d+/');
        $commit = PrintedCure::ofDoctor($app, 'after_commit_off')->take("/'after_commit' => \w+/");
        $app->write('config/queue.php', "<?php return ['connections' => ['database' => [
            'driver' => 'database', 'table' => 'jobs', 'queue' => 'default', 'retry_after' => 90, {$commit},
        ]]];");
        foreach ($workers as $worker) {
            $worker->signal($signal);
        }
        array_map(static fn($worker) => $worker->wait(), $workers);
        $this->worker($app, '--timeout=30', $limit);

        $mended = [
            'timeout_not_below_retry_after',
            'no_recycling',
            'after_commit_off',
            'restart_signal',
            'stale_workers',
            'workers',
        ];
        $this->assertSame([], array_intersect($mended, array_keys($this->faults($app))));
    }

    public function testARunningJobsOwnTimeoutIsHeldAgainstRetryAfter(): void
    {
        $app = $this->app()->write(
            'app/Patient.php',
            '<?php namespace App; class Patient extends Failures\Mishap { public $timeout = 300; }',
        );
        $app->run('App\Patient::dispatch("hold")');
        $this->worker($app, ...self::SOUND_WORKER);
        $this->eventually(static fn() => is_file("{$app->path}/storage/holding"));

        $this->assertFinding(
            $this->faults($app),
            'timeout_not_below_retry_after',
            'error',
            'App\Patient, whose $timeout is 300',
        );
    }

    public function testAWorkerOnAnotherCacheStoreMissesTheSignal(): void
    {
        $app = $this->app(['CACHE_STORE' => 'file']);
        $this->worker($app, '--timeout=0', '--max-jobs=100');
        $this->assertArrayNotHasKey('restart_signal', $faults = $this->faults($app));
        $this->assertArrayNotHasKey('no_recycling', $faults);
        $this->assertFinding($faults, 'timeout_not_below_retry_after', 'error', 'no limit');

        $this->assertFinding(
            $this->faults($app->env(['CACHE_STORE' => 'database'])),
            'restart_signal',
            'warning',
            'queue:restart writes to database',
        );

        $this->worker($app->env([
            'CACHE_STORE' => 'file',
            'QUEEN_MONITOR_HOSTNAME' => 'another',
        ]), ...self::SOUND_WORKER);
        $this->assertFinding($this->faults($app), 'restart_signal', 'warning', '2 hosts');
    }

    public function testAClassThatOutlastsRetryAfterOrTheGraceIsNamed(): void
    {
        $app = $this->app();
        $app->run('App\Failures\Mishap::dispatch("slow")');
        $app->work();
        $this->assertSame([], preg_grep('/^longer_than/', array_keys($this->faults($app))));

        $faults = $this->faults($app->env(['DB_QUEUE_RETRY_AFTER' => 1, 'QUEEN_SUPERVISOR_SHUTDOWN_GRACE' => 1]));

        $this->assertFinding($faults, 'longer_than_retry_after', 'error', 'App\Failures\Mishap ran for');
        $this->assertFinding($faults, 'longer_than_shutdown_grace', 'warning', 'App\Failures\Mishap ran for');

        PrintedCure::ofDoctor($app, 'longer_than_shutdown_grace')->set('30')->mended();
        $cure = PrintedCure::ofDoctor($app, 'longer_than_retry_after');
        $app->env(['DB_QUEUE_' . strtoupper($cure->take('/Raise (\w+)/')) => 30]);
        $cure->mended();
    }

    /** It waits for the next five-minute step. */
    #[Group('release')]
    public function testAClassThatIsMovedAsTheCureSaysNoLongerOutlastsRetryAfter(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 1])->write('config/queue.php', '<?php return ["connections" => [
            "long" => ["driver" => "database", "table" => "jobs", "queue" => "long", "retry_after" => 900],
        ]];');
        $app->run('App\Failures\Mishap::dispatch("slow")');
        $app->work();
        $this->assertArrayHasKey('longer_than_retry_after', $this->faults($app));

        sleep(300 - (time() % 300));
        $this->assertArrayHasKey('longer_than_retry_after', $this->faults($app));
        $app->run('App\Failures\Mishap::dispatch("slow")->onConnection("long")');
        $app->work('long');

        $this->assertArrayNotHasKey('longer_than_retry_after', $this->faults($app));
    }

    public function testQueuesThatNobodyServesOrThatStarveAreFound(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 9000, 'QUEEN_WAIT_THRESHOLD' => 500]);
        $app->run(
            'foreach (["high", "high", "low", "forgotten"] as $queue) App\Failures\Mishap::dispatch("hold")->onQueue($queue)',
        );
        $this->worker($app, '--queue=high,low', '--timeout=600');
        $this->assertFinding($faults = $this->faults($app), 'queue_unserved', 'warning', '1 pending');
        $this->assertSame('No worker serves database:forgotten', $faults['queue_unserved']['title']);
        $this->assertArrayNotHasKey('queue_starved', $faults);

        $app->run(
            'App\Failures\Mishap::dispatch("hold")->onQueue("low"); DB::table("jobs")->update(["available_at" => time() - 600])',
        );
        $this->assertFinding($faults = $this->faults($app), 'queue_unserved', 'error', 'the oldest for');
        $this->assertFinding($faults, 'queue_starved', 'warning', 'first takes jobs from: high');
        $this->assertSame('database:low is starving', $faults['queue_starved']['title']);

        $this->worker($app, '--queue=low,forgotten', '--timeout=600');
        $this->assertArrayNotHasKey('queue_unserved', $faults = $this->faults($app));
        $this->assertSame('database:forgotten is starving', $faults['queue_starved']['title']);
    }
}
