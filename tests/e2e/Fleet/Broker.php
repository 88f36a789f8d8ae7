<?php

declare(strict_types=1);

namespace Tests\Fleet;

use Tests\Support\Services;

/** Reads the shared broker as the official client does, with none of our code. */
final class Broker
{
    public static function rows(string $namespace, string $prefix): array
    {
        $operation = ['op' => 'getPrefix', 'ns' => $namespace, 'prefix' => $prefix, 'limit' => 1000];
        $body = json_encode(['operations' => [$operation]]);
        $http = ['method' => 'POST', 'header' => 'Content-Type: application/json', 'content' => $body];
        $reply = file_get_contents(Services::queenUrl() . '/api/v1/kv', context: stream_context_create([
            'http' => $http,
        ]));

        return json_decode($reply, true)['results'][0]['rows'];
    }
}
