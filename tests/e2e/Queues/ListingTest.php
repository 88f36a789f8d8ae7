<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Support\Services;

final class ListingTest extends QueueTestCase
{
    public function testQueuesComeFromConfigurationHistoryAndTheTable(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'database'] + Services::redisQueueEnv());
        $app->configure('queue', [
            'connections' => ['slow' => ['driver' => 'database', 'table' => 'jobs', 'queue' => 'reports']],
        ]);
        $app->configure('queen-monitor', ['waits' => ['redis:high, low' => 60]]);
        $app->configure('horizon', [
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
            '/database +\| <error> \[2J +\| No worker +\| +1 \|/',
            $app->artisan('queen:queues')->output(),
        );
    }
}
