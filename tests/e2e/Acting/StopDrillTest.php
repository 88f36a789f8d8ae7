<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;

#[Group('release')]
final class StopDrillTest extends ActingTestCase
{
    private const WORKERS = 8;
    private const STOPS = 1000;

    /** Orders reach the jobs at any moment, also as they end. The jobs with odd numbers are never meant. */
    #[TestWith(['8.4']), TestWith(['8.5'])]
    public function testAThousandStopsCrashNoWorkerAndTouchNoOtherJob(string $version): void
    {
        $app = $this->appOn('redis', ['REDIS_QUEUE_RETRY_AFTER' => 900, 'LOG_CHANNEL' => 'null'])->withPhp($version);
        $workers = array_map(
            static fn() => $app->start('queue:work', '--sleep=0.1', '--quiet', '--memory=512'),
            range(1, self::WORKERS),
        );
        $app->write('drill.php', <<<'PHP'
            <?php
            use QueenMonitor\Native\{Reports, Requests\JobFilter, Requests\StopOrder};
            require 'vendor/autoload.php';
            (require 'bootstrap/app.php')->make(Illuminate\Contracts\Console\Kernel::class)->bootstrap();
            mt_srand(25);
            Event::listen(function (Illuminate\Queue\Events\JobQueued $event) use (&$last) {
                $last = $event->payload()['uuid'];
            });
            for ([$jobs, $uuids, $orders] = [0, [], []]; DB::table('failed_jobs')->count() < $argv[1]; usleep(30_000)) {
                for (; Queue::size() < 40; $jobs += 2) {
                    Queue::push(new App\Acting\Restless($jobs, mt_rand(100, 900)));
                    $uuids[$last] = true;
                    Queue::push(new App\Acting\Restless($jobs + 1, mt_rand(0, 20)));
                }
                $reports = app(Reports::class);
                foreach ($reports->runningJobs(new JobFilter)->runs as $run) {
                    if (isset($uuids[$id = $run->worker->job->jobId]) && !isset($orders[$id])) {
                        $reports->stopJob($orders[$id] = new StopOrder($id, $run->startedUs, 'the drill', false), false);
                    }
                }
                foreach (array_slice(array_filter($orders), 0, -16) as $id => $order) {
                    [$orders[$id]] = [false, $reports->stopJob($order, true)];
                }
            }
            echo $jobs;
            PHP);

        $jobs = (int) $app
            ->php('drill.php', (string) self::STOPS)
            ->wait(900)
            ->succeeded()
            ->output();
        $this->eventually(static fn() => $app->run('return Queue::size()') === 0);

        $this->assertSame(
            array_fill(0, self::WORKERS, true),
            array_map(static fn($worker) => $worker->isRunning(), $workers),
        );
        [$ran, $failed] = [explode("\n", trim($app->read('storage/ran'))), self::failedNumbers($app)];
        $this->assertSame([], preg_grep('/ 0$/', $ran, PREG_GREP_INVERT), 'A transaction was left open.');
        $this->assertSame([], array_filter($failed, static fn(int $number) => ($number % 2) === 1));
        $this->assertSame([$ran, $failed], [array_unique($ran), array_unique($failed)]);
        $this->assertSame([], array_diff(range(0, $jobs - 1), array_map(intval(...), $ran), $failed));
        $this->assertSame(
            0,
            $app->run('return DB::table("failed_jobs")->where("exception", "not like", "%JobStopped%")->count()'),
        );
        $totals = $app->json('queen:jobs')['totals'];
        $this->assertSame([count($failed), $jobs - count($failed)], [$totals['failed'], $totals['processed']]);
    }
}
