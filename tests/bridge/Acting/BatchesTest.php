<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Illuminate\Queue\Connectors\NullConnector;
use Illuminate\Support\Facades\Queue;
use Tests\Acting\BatchTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\Support\App;

final class BatchesTest extends BatchTestCase
{
    use InOneProcess;

    public function testOneThatHasStoppedMovingIsAFindingWithItsReason(): void
    {
        $app = $this->app();
        $app->work();
        $id = self::with(
            $app,
            'return Bus::batch([new Deliver(1, null), new Deliver(2, null)])->name("Import")->onQueue("imports")->dispatch()->id',
        );
        $cause = static fn() => self::findings($app, 'stalled_batch', later: 90)[0]['cause'] ?? null;

        $this->assertSame([], self::findings($app, 'stalled_batch'));
        $this->assertSame('no_worker', $cause());
        $app->artisan('queue:pause', 'database:imports')->succeeded();
        $this->assertSame('paused', $cause());
        $app->artisan('queue:clear', '--queue=imports')->succeeded();
        [$finding] = self::findings($app, 'stalled_batch', later: 90);
        $this->assertSame(['jobs_gone', 'The batch Import has stopped moving'], [$finding['cause'], $finding['title']]);
        $this->assertSays($finding['cure'], "queen:batches {$id} --cancel");

        $this->assertSays(
            $app->artisan('queen:batches', $id, '--cancel', '-n')->text(),
            'with 2 jobs yet to run? Add --force',
        );
        $this->assertSame('cancelled', $app->json('queen:batches', $id, '--cancel', '--force')['batches'][0]['state']);
        $this->assertNull($cause());
        $this->assertSame('cancel_batch', $app->json('queen:audit')['actions'][0]['action']);
    }

    public function testWhatACancelledOneSkippedIsNotCountedAsRun(): void
    {
        $app = $this->app();
        $id = self::batch($app, 'array_map(fn ($n) => new Deliver($n, null), range(1, 20))');
        $app->work('--queue=imports', '--max-jobs=2');
        $app->artisan('queen:batches', $id, '--cancel', '--force')->succeeded();
        $app->work('--queue=imports');

        $batch = self::judged($app, $id);
        $this->assertSame([2, 18, 10], [$batch['processed'], $batch['skipped'], $batch['percent']]);
        $page = (new Visitor($app->serve()))->get("/queen/batches/batch?id={$id}");
        $this->assertSays($page->text('#stall'), 'Of its 20 jobs: 2 processed, 18 skipped.');
        $this->assertSays($page->text('#batch'), '10% have run');
        $this->assertCount(20, $page->get($page->attribute('#batch-attempts', 'href'))->texts('main tbody tr'));

        $app->env(['QUEEN_MONITOR_HISTORY' => 'false']);
        $batch = self::judged($app, $id);
        $this->assertSame([null, null], [$batch['skipped'], $batch['percent']]);
        $this->assertSays($app->artisan('queen:batches', $id)->text(), '20 counted as done', 'cannot tell');
    }

    public function testItsAttemptsAreListedAndAnArgumentOfThatNameIsNotKept(): void
    {
        $app = $this->app();
        $id = self::batch($app, '[new Sealed(1, null), [new Deliver(2, null), new Deliver(3, null)]]');
        self::with($app, 'dispatch((new Deliver(4, null))->withBatchId("the-argument"))->onQueue("imports")');
        $app->work('--queue=imports');

        $this->assertSame([$id, $id, $id], self::found($app, 'batch_id', '--batch=' . strtoupper($id)));
        $this->assertEqualsCanonicalizing([null, $id, $id, $id], self::found($app, 'batch_id'));
        $this->assertSays($app->artisan('queen:history', '--batch=Import')->text(), "must be a batch's id");
    }

    public function testALinkThatWasAddedOnTheWayCarriesItsJobsIntoAnotherQueue(): void
    {
        $app = $this->app();
        $app->work();
        $id = self::batch($app, '[[new Deliver(1, null), new Deliver(2, null)]]');
        self::with($app, '
            $first = unserialize(json_decode(DB::table("jobs")->value("payload"))->data->command);
            DB::table("jobs")->delete();
            $first->prependToChain((new Deliver(9, null))->onQueue("other"))->dispatchNextJobInChain();
            DB::table("job_batches")->update(["pending_jobs" => 1]);
        ');

        $batch = $this->stalled($app, $id, 'stopped', 'no_worker');
        $this->assertSays($batch['condition']['cure'], '--queue=other');
    }

    public function testASearchThatStopsShortSaysWhereAndCallsNothingGone(): void
    {
        $app = $this->app();
        $app->work();
        $id = self::batch($app, '[new Deliver]');
        $app->artisan('queue:clear', '--queue=imports')->succeeded();
        self::with($app, '
            Deliver::dispatch()->onQueue("long");
            foreach (range(1, 12) as $_) DB::statement("insert into jobs (queue, payload, attempts, available_at, created_at) select queue, payload, 0, 1, 1 from jobs");
        ');

        $this->assertSame(
            'They may be in database:long. The search of it stopped after 3,000 jobs.',
            self::search($app, $id)['doubt'],
        );
    }

    public function testAJobThatIsRetriedOrEndsDuringTheSearchIsNotLost(): void
    {
        $app = $this->app();
        $id = self::batch($app, '[new Deliver(1), new Deliver(2, null)]');
        $app->work('--queue=imports', '--max-jobs=1');

        $sought = self::search($app, $id, 'Artisan::call("queue:retry all");');
        $this->assertSame([['waiting', 'waiting'], false], [
            array_column($sought['jobs'], 'place'),
            $sought['has_moved'],
        ]);
        $sought = self::search($app, $id, 'Queue::pop("imports")->fire();');
        $this->assertSame([['waiting'], true], [array_column($sought['jobs'], 'place'), $sought['has_moved']]);
    }

    public function testBeforeLaravelNamesAJobsBatchTheDispatchSaysAlsoThatItIsInNone(): void
    {
        $stamps = self::with($this->app(), '
            $stamp = fn (bool $isBatchNamed) => QueenMonitor\Recording\ChainStamp::of(new Deliver, $isBatchNamed);

            return [$stamp(true), $stamp(false)];
        ');

        $this->assertSame([[], ['queenBatchJobs' => 0]], $stamps);
    }

    public function testOnADriverThatCannotBeLookedIntoItIsUnknown(): void
    {
        $app = $this->app()->configure('queue', ['connections' => ['void' => ['driver' => 'rabbitmq']]]);
        $app->booted = static fn() => Queue::extend('rabbitmq', static fn() => new NullConnector());
        $app->work();
        $id = self::with($app, 'return Bus::batch([new Deliver])->onConnection("void")->dispatch()->id');

        $batch = self::judged($app, $id, later: 400);

        $this->assertSame(['unknown', 1, 0], [$batch['state'], $batch['jobs']['unknown'], $batch['jobs']['gone']]);
        $this->assertSays(
            $batch['condition']['message'],
            'They may be in void:default. Its driver cannot be looked into.',
        );
    }

    public function testALongChainSaysWhatCameBeforeAndWhatItsFailedLinkHoldsUp(): void
    {
        $app = self::failing(
            $this->app(),
            'Bus::chain(array_map(fn ($n) => new Deliver($n, $n === 23 ? "Down" : null), range(1, 25)))->dispatch()',
        );
        [$failed] = $app->json('queen:failed')['jobs'];
        $dropped = '2 later links of its chain were not dispatched';

        $this->assertSays($app->artisan('queen:failed')->text(), $dropped);
        $this->assertSays(
            $app->artisan('queen:failures', "--job={$failed['id']}")->text(),
            $dropped,
            'More than 20 jobs',
        );
        $page = new Visitor($app->serve());
        $this->assertSays($page->get('/queen/failed')->text('main tbody'), $dropped);
        $this->assertSays($page->get("/queen/history/job?id={$failed['id']}")->text('#dropped-links'), $dropped);
        $page->get($page->attribute('#earlier-ancestors', 'href'));
        $this->assertSame([2, []], [count($page->texts('#ancestors tbody tr')), $page->texts('#earlier-ancestors')]);

        $app->artisan('queen:retry', $failed['id'], '--force')->succeeded();
        $this->assertSame(range(1, 25), self::ran($app));
        $this->assertNull($app->json('queen:failures', "--job={$failed['id']}")['dropped_links']);
    }

    public function testAMissingTableIsAFaultOnlyWhereBatchesAreUsed(): void
    {
        $app = $this->app();
        $rename = static fn(string $from, string $to) => $app->run("Schema::rename('{$from}', '{$to}')");
        $rename('job_batches', 'away');
        $this->assertSame([], self::findings($app, 'unread'));
        $this->assertSays($app->artisan('queen:batches')->text(), 'php artisan migrate');

        $rename('away', 'job_batches');
        self::with($app, 'Bus::batch([new Deliver])->dispatch()');
        $this->assertSame([], self::findings($app, 'unread'));
        $rename('job_batches', 'away');
        $this->assertSame(['batches'], array_column(self::findings($app, 'unread'), 'subject'));
        $rename('away', 'job_batches');
        $this->assertSays($app->artisan('queen:batches', 'nothing')->text(), 'There is no batch nothing');
    }

    /** With no time to spare, and these statements run once the failed jobs have been read. */
    private static function search(App $app, string $id, string $meanwhile = ''): array
    {
        return $app->run(<<<PHP
            [\$reports, \$search] = [app(QueenMonitor\\Native\\Reports::class), app(QueenMonitor\\Sources\\Batches\\BatchSearch::class)];
            \$sought = \$search->begin(\$reports, [app(QueenMonitor\\Sources\\Batches\\Batches::class)->find(\$reports, '{$id}')], seconds: 0.0);
            {$meanwhile}
            \$queues = app(QueenMonitor\\Sources\\Queues\\QueueReport::class)->gather(\$reports, [['database', 'imports']]);

            return \$search->finish(\$reports, \$sought, \$queues)[0]
            PHP);
    }
}
