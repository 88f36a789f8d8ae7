<?php

declare(strict_types=1);

namespace Tests\Bridge\Queues;

use Tests\Bridge\Support\InOneProcess;
use Tests\Queues\QueueTestCase;
use Tests\Support\Testbed;

final class ListingTest extends QueueTestCase
{
    use InOneProcess;

    public function testAFreshApplicationHasOneQueueAndNoFault(): void
    {
        $this->assertSame(
            [
                'queues' => [[
                    'connection' => 'database',
                    'queue' => 'default',
                    'consumer_group' => null,
                    'pending' => 0,
                    'delayed' => 0,
                    'running' => 0,
                    'held' => 0,
                    'oldest_wait_seconds' => 0,
                    'workers' => 0,
                    'error' => null,
                    'cure' => null,
                    'paused' => false,
                    'resume_command' => null,
                    'worked_as' => [
                        ['database', 'default'],
                        ['failover', 'default'],
                    ],
                    'condition' => [
                        'state' => 'not_worked',
                        'label' => 'Not worked',
                        'level' => 'quiet',
                        'cause' => null,
                        'message' => '',
                        'cure' => '',
                    ],
                ]],
                'listings' => [['connection' => 'database', 'state' => 'complete', 'reason' => null]],
                'maintenance' => false,
                'configuration_errors' => [],
                'unread' => [],
            ],
            $this->app()->json('queen:queues'),
        );
        $this->assertStringContainsString(
            'No queue is in use',
            $this->app(['QUEUE_CONNECTION' => 'sync'])->artisan('queen:queues')->output(),
        );
    }

    public function testAQueueThatCannotBeMeasuredIsUnknownAndSaysWhy(): void
    {
        $app = $this->app(['REDIS_PORT' => Testbed::freePort()]);
        $app->configure('queen-monitor', ['waits' => ['redis:default' => 60, 'reddis:default' => 60]]);

        $queues = $this->queues($app);

        $this->assertSame(0, $queues['database:default']['pending']);
        $this->assertNull($queues['redis:default']['pending']);
        $this->assertNull($queues['redis:default']['oldest_wait_seconds']);
        $this->assertStringContainsString('refused', $queues['redis:default']['error']);
        $this->assertStringContainsString('no connection [reddis]', $app->artisan('queen:queues')->output());
    }

    public function testTheBacklogIsShownWhileTheStoreIsDown(): void
    {
        $app = $this->app(['QUEEN_URL' => 'http://127.0.0.1:' . Testbed::freePort()]);
        $app->run('Queue::push(new App\Queues\Chore)');

        $report = $app->json('queen:queues');

        $this->assertSame([1, null], [$report['queues'][0]['pending'], $report['queues'][0]['workers']]);
        $this->assertStringContainsString('cannot be reached', $report['store_error']);
    }

    public function testOtherDriversGiveTheirSizesWithinTheBudget(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'other'])->configure('queue', [
            'connections' => ['other' => ['driver' => 'other']],
        ]);
        $app->configure('queen-monitor', ['waits' => ['other:late' => 60]]);

        ['queues' => [$first, $second], 'listings' => [$listing]] =
            $this->scenario($app, '
            Queue::extend("other", fn () => new class extends Illuminate\Queue\Connectors\NullConnector {
                public function connect(array $config) {
                    return new class extends Illuminate\Queue\NullQueue {
                        public function pendingSize($queue = null) { usleep(20_000); return 7; }
                        public function delayedSize($queue = null) { return 2; }
                    };
                }
            });
            app(QueenMonitor\Servers\Deadline::class)->allow(0.01);
            return $facts();');

        $this->assertSame([7, 2, 0, null], [
            $first['pending'],
            $first['delayed'],
            $first['running'],
            $first['oldest_wait_seconds'],
        ]);
        $this->assertNull($second['pending']);
        $this->assertStringStartsWith('Not measured', $second['error']);
        $this->assertSame('unsupported', $listing['state']);
        $this->assertStringContainsString('The other driver cannot list its queues', $listing['reason']);
    }
}
