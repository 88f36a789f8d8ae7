<?php

declare(strict_types=1);

namespace Tests\Queues;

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

        $this->eventually(fn() => $this->assertSame(
            "No worker is alive.\n",
            $here->artisan('queen:workers')->output(),
        ));
        $this->assertSame(
            ['database:default' => 0, 'database:high' => 0],
            array_map(static fn($row) => $row['workers'], $this->queues($here)),
        );
    }
}
