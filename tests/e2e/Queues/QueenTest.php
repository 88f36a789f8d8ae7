<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Support\App;
use Tests\Support\Broker;
use Tests\Support\Services;

/** The broker's clock cannot be moved, so waits are compared with the real time since a push. */
final class QueenTest extends QueueTestCase
{
    private Broker $broker;

    private App $app;

    protected function setUp(): void
    {
        $this->broker = new Broker();
        $this->app = $this->app(['QUEUE_CONNECTION' => 'queen', ...Services::storeEnv('queen')])->configure('queue', [
            'connections' => ['queen' => ['driver' => 'queen', 'queue' => $this->broker->queue]],
        ]);
    }

    public function testEachConsumerGroupHasItsOwnBacklogAlsoIfItNeverConsumed(): void
    {
        $this->app->configure('queen', [
            'supervisor' => [
                'supervisors' => [
                    'main' => ['queues' => [$this->broker->queue]],
                    'audit' => ['queue' => $this->broker->queue, 'consumer_group' => 'audit'],
                ],
            ],
        ]);
        $this->assertSame(['audit' => [0, 0, 0], 'laravel' => [0, 0, 0]], $this->look());

        $this->broker->push('p0');
        sleep(4);
        $this->assertGreaterThanOrEqual(3, $this->look()['laravel'][2]);

        $this->broker->acknowledge($this->eventually(fn() => $this->broker->pop('p0')));
        ['audit' => $audit, 'laravel' => $laravel] = $this->look();
        $this->assertSame([0, 0, 0], $laravel);
        $this->assertSame(1, $audit[0]);
        $this->assertGreaterThanOrEqual(3, $audit[2]);
    }

    public function testARunningJobIsNotWaitingAndAnUnseenPartitionIs(): void
    {
        $this->broker->push('p0');
        $lease = $this->eventually(fn() => $this->broker->pop('p0'));
        sleep(4);
        $this->assertSame([0, 1, 0], $this->look()['laravel']);

        $pushedAt = time();
        $this->broker->push('p0');
        $this->broker->push('unseen');
        [$pending, $running, $wait] = $this->look()['laravel'];
        $this->assertSame([2, 1], [$pending, $running]);
        $this->assertLessThanOrEqual(time() - $pushedAt + 1, $wait);

        $this->broker->acknowledge($lease);
        $this->broker->acknowledge($this->eventually(fn() => $this->broker->pop('p0')));
        sleep(4);
        $this->broker->push('p0');
        $this->assertGreaterThanOrEqual(3, $this->look()['laravel'][2]);
    }

    public function testAJobWhoseLeaseRanOutWaitsAgain(): void
    {
        $this->broker->push('p0');
        $this->eventually(fn() => $this->broker->pop('p0', leaseSeconds: 1));
        sleep(2);

        [$pending, $running, $wait] = $this->look()['laravel'];

        $this->assertSame([1, 0], [$pending, $running]);
        $this->assertGreaterThan(0, $wait);
    }

    public function testAQueueThatNobodyConsumesIsFoundAndAnotherApplicationsIsNot(): void
    {
        [$unserved, $foreign, $drained] = [new Broker(), new Broker(), new Broker()];
        array_map(static fn($queue) => $queue->push('p0'), [$unserved, $unserved, $foreign, $foreign, $drained]);
        $this->eventually(static fn() => $foreign->pop('p0', 'billing-service'));
        $drained->acknowledge($this->eventually(static fn() => $drained->pop('p0')));

        $queues = $this->queues($this->app);

        $this->assertSame([2, 0], [
            $queues["queen:{$unserved->queue}"]['pending'],
            $queues["queen:{$unserved->queue}"]['workers'],
        ]);
        $this->assertArrayNotHasKey("queen:{$foreign->queue}", $queues);
        $this->assertArrayNotHasKey("queen:{$drained->queue}", $queues);
    }

    /** Pending, running and the oldest wait, by consumer group. */
    private function look(): array
    {
        $rows = $this->app->json('queen:queues')['queues'];
        $rows = array_filter($rows, fn($row) => $row['queue'] === $this->broker->queue);
        $rows = array_column($rows, null, 'consumer_group');

        return array_map(
            static fn($row) => $row['error'] ?? [$row['pending'], $row['running'], $row['oldest_wait_seconds']],
            $rows,
        );
    }
}
