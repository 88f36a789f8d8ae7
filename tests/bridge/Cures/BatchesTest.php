<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Acting\BatchTestCase;
use Tests\Bridge\Support\InOneProcess;

final class BatchesTest extends BatchTestCase
{
    use InOneProcess;

    public function testAWorkerFinishesOneThatStoppedAfterTwoJobs(): void
    {
        $app = $this->app();
        $id = self::batch($app, 'array_map(fn ($n) => new Deliver($n, null), range(1, 20))');
        $app->work('--queue=imports', '--max-jobs=2');

        $batch = $this->stalled($app, $id, 'stopped', 'no_worker');
        $this->assertSays($batch['condition']['message'], 'Of its 20 jobs: 2 processed, 18 waiting.');
        self::follow($app, $batch, '--stop-when-empty', '--sleep=0', '--memory=1024');

        $this->assertEnded($app, $id, 'finished', range(1, 20));
    }

    #[TestWith(['paused', ['queue:pause', 'database:imports']])]
    #[TestWith(['maintenance', ['down']])]
    public function testOneThatIsHeldGoesOnOnceItIsLetGo(string $cause, array $hold): void
    {
        $app = $this->app();
        $app->work();
        $id = self::batch($app, '[new Deliver(1, null)]');
        $app->artisan(...$hold)->succeeded();

        self::follow($app, $this->stalled($app, $id, 'stopped', $cause));
        $app->work('--queue=imports');

        $this->assertEnded($app, $id, 'finished', [1]);
    }

    #[TestWith(['Deliver'])]
    #[TestWith(['Sealed'])]
    public function testARetryOfTheFailedLinkRunsEachLaterLinkOnce(string $class): void
    {
        $app = $this->app();
        $id = self::batch(
            $app,
            "[new Deliver(1, null), [new {$class}(2), new Deliver(3, null), new Deliver(4, null)]]",
        );
        $app->work('--queue=imports');
        $this->assertSame('failed_link', self::judged($app, $id)['condition']['cause']);

        $batch = $this->stalled($app, $id, 'failed', 'failed_link');
        $this->assertSays($batch['condition']['message'], '1 processed, 1 failed, 2 behind a failed link.');
        self::follow($app->write('storage/mended', ''), $batch, '--force');
        $retried = $this->stalled($app, $id, 'stopped', 'no_worker');
        $this->assertSame([0, 3, 25], [$retried['failed'], $retried['pending'], $retried['percent']]);
        $app->work('--queue=imports');

        $this->assertEnded($app, $id, 'finished', [1, 2, 3, 4]);
    }

    public function testOneWhoseJobsWereClearedFromABusyQueueIsClosedAndTheOthersRun(): void
    {
        $app = $this->app();
        $id = self::batch($app, '[new Deliver(1, null), new Deliver(2, null), new Deliver(3, null)]');
        $app->work('--queue=imports', '--max-jobs=1');
        $app->artisan('queue:clear', '--queue=imports')->succeeded();
        self::with($app, 'Deliver::dispatch(7, null)->onQueue("imports"); Deliver::dispatch(8, null)');

        $batch = $this->stalled($app, $id, 'stopped', 'jobs_gone');
        $this->assertSays($batch['condition']['message'], '1 processed, 2 gone.');
        [, $history] = self::follow($app, $batch, '--force');
        $app->work('--queue=imports,default');

        $this->assertSame(1, substr_count($history, 'processed'));
        $this->assertEnded($app, $id, 'cancelled', [1, 7, 8]);
    }

    #[TestWith(['[new Deliver(1, null), new Deliver(2)]', 'not_kept', '1 failed and not kept.'])]
    #[TestWith(['[new Deliver(1, null), [new Deliver(2), new Deliver(3)]]', 'jobs_gone', 'not kept, 1 gone.'])]
    public function testOneWhoseFailedJobsWereDiscardedIsClosed(string $jobs, string $cause, string $counts): void
    {
        $app = $this->app();
        $id = self::batch($app, $jobs);
        $app->work('--queue=imports');
        $app->artisan('queen:discard', "--batch={$id}", '--force')->succeeded();
        $this->assertSame($cause, self::judged($app, $id)['condition']['cause']);

        $batch = $this->stalled($app, $id, 'stopped', $cause);
        $this->assertSays($batch['condition']['message'], $counts);
        self::follow($app, $batch, '--force');

        $this->assertEnded($app, $id, 'cancelled', [1]);
        $this->assertSays(self::judged($app, $id)['condition']['message'], 'so none of them cancelled it');
    }

    public function testFailedJobsAreRetriedWhetherOrNotTheBatchWasToldOfThem(): void
    {
        $app = $this->app();
        $id = self::batch($app, '[new Deliver(1), new Deliver(2)]');
        $app->work('--queue=imports');
        // As when Laravel cannot build the failed job.
        $app->run(
            'DB::table("job_batches")->update(["failed_job_ids" => json_encode([DB::table("failed_jobs")->value("uuid")])])',
        );

        $batch = $this->stalled($app, $id, 'failed', 'failures');
        $this->assertSame([2, 0], [$batch['failed'], $batch['jobs']['gone']]);
        $this->assertCount(2, self::follow($app->write('storage/mended', ''), $batch, '--force'));
        $app->work('--queue=imports');

        $this->assertEnded($app, $id, 'finished', [1, 2]);
    }

    public function testThoseThatAreNotWatchedAreCountedAndCanBeLookedAt(): void
    {
        $app = $this->app();
        $app->work();
        $oldest = self::batch($app, '[new Deliver]');
        $app->run('
            $row = (array) DB::table("job_batches")->first();
            DB::transaction(fn () => array_map(fn () => DB::table("job_batches")->insert([...$row, "id" => (string) Str::orderedUuid()]), range(1, 301)))
        ');

        $findings = array_column(self::findings($app, 'stalled_batch', later: 90), null, 'subject');
        $this->assertSame('Unfinished batches that are not watched: 2', $findings['unwatched']['title']);
        $this->assertSame('By cause: 280 jobs gone.', $findings['others']['message']);
        [$json] = self::follow($app, ['condition' => $findings['unwatched']], '--json');

        [, $last] = json_decode($json, true)['batches'];
        $this->assertSame([$oldest, 'no_worker'], [$last['id'], $last['condition']['cause']]);
    }
}
