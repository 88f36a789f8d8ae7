<?php

declare(strict_types=1);

namespace Tests\Cures;

use Tests\Acting\ActingTestCase;
use Tests\Dashboard\Visitor;
use Tests\Support\Process;

final class WorkerCuresTest extends ActingTestCase
{
    public function testAWorkerThatIsPausedInAJobEndsItAndGoesOnByTheCommandAsPrinted(): void
    {
        $app = $this->app();
        $app->write(
            'routes/console.php',
            '<?php Queue::before(fn () => is_file(storage_path("ran")) || posix_kill(getmypid(), SIGUSR2));',
        );
        self::with($app, 'Deliver::dispatch(1, null); Deliver::dispatch(2, null)');
        $worker = $app->start('queue:work', '--sleep=0.1');
        $this->eventually(static fn() => $app->json('queen:queues')['queues'][0]['condition']['state'] === 'paused');

        $backlog = $app->json('queen:backlog');
        $this->assertSame(['not_draining', null, "1\n"], [
            $backlog['trend'],
            $backlog['workers_needed'],
            $app->read('storage/ran'),
        ]);
        $this->assertSays($app->artisan('queen:workers')->text(), 'Paused', "kill -CONT {$worker->pid}");
        $this->assertSays((new Visitor($app->serve()))->get('/queen/workers')->text('[data-state=paused]'), 'SIGUSR2');

        $this->assertSame(1, preg_match("/: (kill -CONT {$worker->pid})$/", $backlog['condition']['cure'], $cure));
        Process::run(['sh', '-c', $cure[1]])->succeeded();

        $this->eventually(static fn() => $app->json('queen:workers')['workers'][0]['condition']['state'] === 'idle');
        $this->assertSame("1\n2\n", $app->read('storage/ran'));
        $this->assertGreaterThan(0, $app->json('queen:workers')['workers'][0]['time']['paused_ms']);
        $this->assertNotContains('paused', array_column(self::answer($app, 'queen:status')['findings'], 'kind'));
    }

    public function testAWorkerOfHorizonIsLeftToHorizon(): void
    {
        $app = $this->app();
        // Horizon's worker is Laravel's command under another name.
        $app->write(
            'routes/console.php',
            '<?php Artisan::command("horizon:work", fn () => $this->call("queue:work", ["--sleep" => 0.1]));',
        );
        $worker = $app->start('horizon:work');
        $this->eventually(static fn() => $app->json('queen:workers')['workers'] !== []);

        $worker->signal(SIGUSR2);

        $cure = static fn(): string => $app->json('queen:queues')['queues'][0]['condition']['cure'];
        $this->eventually(static fn() => str_ends_with($cure(), ': php artisan horizon:continue'));
    }

    public function testTheTimeThatATracerTakesAfterEachJobIsNamedAndCounted(): void
    {
        $app = $this->app(['QUEEN_WAIT_THRESHOLD' => 1]);
        $app->write(
            'routes/console.php',
            '<?php Queue::after(fn () => is_file(storage_path("mended")) || usleep(500_000));',
        );
        self::with($app, 'foreach (range(1, 120) as $number) Deliver::dispatch($number, null)');
        $app->start('queue:work', '--sleep=0.1');
        $this->eventually(static fn() => substr_count($app->read('storage/ran'), "\n") >= 5);

        $backlog = $app->json('queen:backlog', '--within=20');

        // A busy machine can only make the worker slower.
        $this->assertSame('between_jobs', $backlog['condition']['cause']);
        $this->assertGreaterThanOrEqual($backlog['pending'] / 2, $backlog['drain_seconds']);
        $this->assertGreaterThan(1, $backlog['workers_needed']);
        $this->assertGreaterThanOrEqual(2000, $app->json('queen:workers')['workers'][0]['time']['between_jobs_ms']);

        $app->write('storage/mended', '');
        $this->eventually(static fn() => $app->json('queen:backlog')['condition']['state'] === 'idle');
    }
}
