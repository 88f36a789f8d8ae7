<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Support\Services;
use Tests\Support\Testbed;

final class ListingTest extends QueueTestCase
{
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

    public function testQueuesComeFromConfigurationHistoryAndTheTable(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'database'] + Services::redisQueueEnv());
        $this->configure($app, 'queue', [
            'connections' => ['slow' => ['driver' => 'database', 'table' => 'jobs', 'queue' => 'reports']],
        ]);
        $this->configure($app, 'queen-monitor', ['waits' => ['redis:high, low' => 60]]);
        $this->configure($app, 'horizon', [
            'defaults' => ['one' => ['connection' => 'redis', 'queue' => ['podcasts']]],
            'environments' => [
                'production' => ['two' => ['queue' => 'elsewhere']],
                'loc*' => ['one' => ['tries' => 3]],
            ],
        ]);
        $app->work('redis', '--queue=once,2024')->succeeded();
        $app->run(
            'foreach (["stray", "reports", "<error>\e[2J"] as $queue) Queue::pushOn($queue, new App\Queues\Chore)',
        );

        $this->assertSame(
            [
                "database:<error>\e[2J" => 1,
                'database:default' => 0,
                'database:stray' => 1,
                'redis:2024' => 0,
                'redis:high' => 0,
                'redis:low' => 0,
                'redis:once' => 0,
                'redis:podcasts' => 0,
                'slow:reports' => 1,
            ],
            array_map(static fn($row) => $row['pending'], $this->queues($app)),
        );
        $this->assertMatchesRegularExpression(
            '/database +\| <error> \[2J +\| +1 \|/',
            $app->artisan('queen:queues')->output(),
        );
    }

    public function testAQueueThatCannotBeMeasuredIsUnknownAndSaysWhy(): void
    {
        $app = $this->app(['REDIS_PORT' => Testbed::freePort()]);
        $this->configure($app, 'queen-monitor', ['waits' => ['redis:default' => 60, 'reddis:default' => 60]]);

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
        $app = $this->configure($this->app(['QUEUE_CONNECTION' => 'other']), 'queue', [
            'connections' => ['other' => ['driver' => 'other']],
        ]);
        $this->configure($app, 'queen-monitor', ['waits' => ['other:late' => 60]]);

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
