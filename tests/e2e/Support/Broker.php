<?php

declare(strict_types=1);

namespace Tests\Support;

use RuntimeException;

/** The real Queen broker, used as the official client would use it, with none of our code. An object is one queue. */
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

    public static function rows(string $namespace, string $prefix): array
    {
        $operation = ['op' => 'getPrefix', 'ns' => $namespace, 'prefix' => $prefix, 'limit' => 1000];

        return self::send('kv', ['operations' => [$operation]])['results'][0]['rows'];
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

    /** Writes a status as Queen's supervisor does. In a torn one, the last chunk is of another write. */
    public static function publishStatus(string $slot, array $chunks, bool $torn = false): void
    {
        $write = bin2hex(random_bytes(16));
        $put = static fn($name, $value) => [
            'op' => 'put',
            'ns' => 'queen-supervisor',
            'key' => "{$slot}/{$name}",
            'value' => $value,
            'ttlSeconds' => 600,
        ];
        $operations = [$put('head', [
            'format' => 'queen.supervisor.remote-status/v1',
            'write' => $write,
            'chunks' => count($chunks),
            'bytes' => strlen(implode('', $chunks)),
        ])];
        foreach ($chunks as $index => $chunk) {
            $operations[] = $put(sprintf('chunk/%04d', $index), [
                'write' => $torn && $index === array_key_last($chunks) ? strrev($write) : $write,
                'index' => $index,
                'data' => base64_encode($chunk),
            ]);
        }
        self::send('kv', ['operations' => $operations]);
    }
}
