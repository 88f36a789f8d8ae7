<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Metrics\Scrape;
use Tests\Support\Services;

final class WorkersTest extends QueueTestCase
{
    public function testWorkersOfEveryHostAreListedUntilTheyDie(): void
    {
        $store = Services::storeEnv('queen');
        $here = $this->app(['QUEEN_MONITOR_HOSTNAME' => 'here', ...$store]);
        $there = $this->app(['QUEEN_MONITOR_HOSTNAME' => 'there', ...$store]);
        $here->run('Queue::push(new App\Queues\Chore("hang"))');
        $busy = $here->start('queue:work', '--queue=high,default', '--timeout=0');
        $idle = $there->start('queue:work');

        [$first, $second] = $this->eventually(function () use ($here) {
            $workers = $here->json('queen:workers')['workers'];
            $this->assertCount(2, $workers);
            $this->assertGreaterThan(0, $workers[0]['job']['running_seconds'] ?? 0);

            return $workers;
        });

        $this->assertSame(['here', $busy->pid, ['high', 'default'], 'App\Queues\Chore'], [
            $first['host'],
            $first['pid'],
            $first['queues'],
            $first['job']['class'],
        ]);
        $this->assertSame(['there', $idle->pid, null], [$second['host'], $second['pid'], $second['job']]);
        $this->assertGreaterThan(1 << 20, $second['memory_bytes']);
        $this->assertMatchesRegularExpression(
            "/here +\\| +{$busy->pid} \\| database:high,default .* App\\\\Queues\\\\Chore/",
            $here->artisan('queen:workers')->output(),
        );
        $this->assertSame(
            ['database:default' => 2, 'database:high' => 1],
            array_map(static fn($row) => $row['workers'], $this->queues($here)),
        );

        $busy->kill();
        $idle->stop();

        $this->eventually(fn() => $this->assertStringStartsWith(
            "No worker is alive.\n",
            $here->artisan('queen:workers')->output(),
        ));
        $this->assertSame(
            ['database:default' => 0, 'database:high' => 0],
            array_map(static fn($row) => $row['workers'], $this->queues($here)),
        );
    }

    public function testAListenerIsOneWorkerAlsoBetweenItsProcesses(): void
    {
        $app = $this->app();
        $app->run(
            'foreach (["nothing", "nothing", "hang"] as $does) Queue::pushOn("mail", new App\Queues\Chore($does))',
        );
        $listener = $app->start('queue:listen', '--queue=mail', '--sleep=0', '--rest=0', '--timeout=0');
        $workers = static fn() => array_map(static fn($worker) => [
            $worker['pid'],
            $worker['queues'],
            $worker['attempts'],
            $worker['job']['class'] ?? null,
        ], $app->json('queen:workers')['workers']);
        $this->eventually(fn() => $this->assertSame([[$listener->pid, ['mail'], 2, 'App\Queues\Chore']], $workers()));

        // Stopped, it cannot start another process in the place of the killed one.
        $listener->signal(SIGSTOP);
        posix_kill(
            (int) file_get_contents("/proc/{$listener->pid}/task/{$listener->pid}/children") ?: $this->fail(
                'No child.',
            ),
            SIGKILL,
        );
        $this->eventually(fn() => $this->assertNull($workers()[0][3]));
        $this->assertSame(1, $this->queues($app)['database:mail']['workers']);

        $listener->kill();
        $this->assertSame([], $workers());
    }

    public function testConnectionsOverOneTableShareItsQueuesAndTheirWorkers(): void
    {
        $app = $this->app(Scrape::ENV)->configure('queue', [
            'connections' => ['long' => ['driver' => 'database', 'table' => 'jobs', 'queue' => 'default']],
        ]);
        $this->assertSame(['database:default'], array_keys($this->queues($app)));

        $app->start('queue:work', 'long');

        $this->eventually(fn() => $this->assertSame(
            ['database:default' => 1, 'long:default' => 1],
            array_map(static fn($row) => $row['workers'], $this->queues($app)),
        ));
        $this->assertSame([1, 1], array_values((new Scrape($app->serve()))->samples('queen_queue_workers')));
    }
}
