<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;

final class QueueCuresTest extends ActingTestCase
{
    use InOneProcess;

    #[TestWith([['queue:pause', 'database:default'], 'paused'])]
    #[TestWith([['queue:pause', '--all'], 'paused'])]
    #[TestWith([['down'], 'maintenance'])]
    public function testAHeldQueueIsFreedAndWorkedOffByTheCommandsAsPrinted(array $fault, string $cause): void
    {
        $app = $this->app();
        self::with($app, 'Deliver::dispatch(1, null)');
        $app->artisan(...$fault)->succeeded();
        $condition = static fn(): array => $app->json('queen:queues')['queues'][0]['condition'];

        foreach ([$cause => [], 'no_worker' => ['--stop-when-empty', '--sleep=0', '--memory=1024']] as $said => $more) {
            $this->assertSame($said, $condition()['cause']);
            $app->artisan(...explode(' ', explode(': php artisan ', $condition()['cure'])[1]), ...$more)->succeeded();
        }

        $this->assertSame([null, "1\n"], [$condition()['cause'], $app->read('storage/ran')]);
    }

    public function testAFloodedQueueHasOneStateAndItsClassIsNamedWhereverItIsShown(): void
    {
        $app = $this->app(['APP_ENV' => 'local', 'QUEEN_MONITOR_METRICS_TOKEN' => 'token']);
        self::with($app, 'Refund::dispatch(1); Deliver::dispatch(2);
            DB::statement("with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000)
                insert into jobs (queue, payload, attempts, available_at, created_at)
                select queue, payload, 0, available_at - 600, created_at from jobs, n where id = 2")');
        $status = self::answer($app, 'queen:status');
        $condition = $status['queues'][0]['condition'];

        $this->assertSame(['no_worker', 'error'], [$condition['cause'], $condition['level']]);
        $this->assertStringEndsWith(
            $words = 'Most of the jobs that wait are App\Acting\Deliver.',
            $condition['message'],
        );
        $this->assertSame($condition, $app->json('queen:queues')['queues'][0]['condition']);
        $this->assertSame($condition, $app->json('queen:backlog')['condition']);
        foreach (['queen:status', 'queen:queues', 'queen:backlog'] as $command) {
            $this->assertSays($app->artisan($command)->text(), $words, $condition['cure']);
        }
        $visitor = new Visitor($app->serve());
        $this->assertSame('no_worker', $visitor->get('/queen/queues')->attribute('#queues [data-cause]', 'data-cause'));
        $this->assertSays($visitor->get('/queen/queue?name=default')->text('.error[data-cause=no_worker]'), $words);
    }
}
