<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;

final class BatchesTest extends ActingTestCase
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

    public function testASlowOneThatStillHasATimeLeftIsShownAsTheJudgeFindsIt(): void
    {
        $app = $this->app();
        $app->work();
        self::with($app, 'Bus::batch([new Deliver(1, null), new Deliver(2, null)])->onQueue("imports")->dispatch()');
        $app->run('DB::table("job_batches")->update(["pending_jobs" => 1, "created_at" => time() - 600])');
        $this->assertSame([], $app->json('queen:batches')['findings']);

        $report = $app->run('
            Illuminate\Support\Carbon::setTestNow(now()->addSeconds(90));
            Artisan::call("queen:batches --json");

            return json_decode(Artisan::output());
        ');

        $this->assertNotNull($report['batches'][0]['seconds_left']);
        $this->assertSame(['no_worker'], array_column($report['findings'], 'cause'));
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
}
