<?php

declare(strict_types=1);

namespace Tests\Queues;

use RuntimeException;
use Tests\Support\Services;

/** One queue on the real Queen broker, used as Laravel's Queen driver would use it. */
final class Broker
{
    public readonly string $queue;

    public function __construct()
    {
        $this->queue = 'queue-' . bin2hex(random_bytes(6));
    }

    public static function send(string $path, ?array $body = null): mixed
    {
        $http = $body === null
            ? []
            : ['method' => 'POST', 'header' => 'Content-Type: application/json', 'content' => json_encode($body)];
        $reply = file_get_contents(Services::queenUrl() . "/api/v1/{$path}", context: stream_context_create([
            'http' => $http,
        ]));

        return $reply === false ? throw new RuntimeException("The broker refused {$path}.") : json_decode($reply, true);
    }

    public function push(string $partition): void
    {
        self::send('push', [
            'items' => [['queue' => $this->queue, 'partition' => $partition, 'payload' => ['job' => 'any']]],
        ]);
    }

    /** False if no job is ready. */
    public function pop(string $partition, string $group = 'laravel', int $leaseSeconds = 600): array|false
    {
        $query = "consumerGroup={$group}&batch=1&wait=false&subscriptionMode=all&leaseSeconds={$leaseSeconds}";
        $reply = self::send("pop/queue/{$this->queue}/partition/{$partition}?{$query}");
        $message = $reply['messages'][0] ?? null;

        return (
            $message === null
                ? false
                : [
                    'transactionId' => $message['transactionId'],
                    'partitionId' => $message['partitionId'],
                    'leaseId' => $reply['leaseId'],
                    'consumerGroup' => $group,
                ]
        );
    }

    public function acknowledge(array $lease): void
    {
        self::send('ack', [...$lease, 'status' => 'completed']);
    }
}
