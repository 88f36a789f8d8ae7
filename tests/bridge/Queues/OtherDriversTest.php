<?php

declare(strict_types=1);

namespace Tests\Bridge\Queues;

use Tests\Bridge\Support\InOneProcess;
use Tests\Queues\QueueTestCase;

/** How we read drivers whose clients the test bed lacks. Those clients are stand-ins here, so only our side is tested. */
final class OtherDriversTest extends QueueTestCase
{
    use InOneProcess;

    public function testRabbitMqsZerosAreUnknown(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'rabbitmq'])->configure('queue', [
            'connections' => [
                'rabbitmq' => ['driver' => 'rabbitmq'],
            ],
        ]);

        $this->assertSame([4, null, null, null], $this->scenario($app, '
            Queue::extend("rabbitmq", fn () => new class {
                function connect() { return new class extends Illuminate\Queue\NullQueue { function pendingSize($queue = null) { return 4; } }; }
            });
            return $look();'));
    }

    public function testRetryAfterAndTheSuffixAreAsEachConnectorTakesThem(): void
    {
        $app = $this->app()->configure('queue', [
            'connections' => [
                'plain' => ['driver' => 'queen'],
                'own' => ['driver' => 'queen', 'retry_after' => '30'],
                'renewing' => ['driver' => 'queen', 'retry_after' => 30, 'lease_renewal' => true],
                'cloud' => ['driver' => 'cloud', 'connection' => ['suffix' => '-live']],
            ],
        ]);
        $read = static fn() => $app->run(
            '$all = app(QueenMonitor\Servers\Connections::class);
            return [...array_map($all->retryAfter(...), ["plain", "own", "renewing", "redis"]), $all->queueName("cloud", "https://sqs.test/123456789012/orders-live")];',
        );

        $this->assertSame([90, 30, null, 90, 'orders'], $read());
        $app->processEnv['QUEEN_LARAVEL_RETRY_AFTER'] = 601;
        $this->assertSame([601, 601, null, 90, 'orders'], $read());
    }
}
