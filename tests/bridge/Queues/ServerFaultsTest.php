<?php

declare(strict_types=1);

namespace Tests\Bridge\Queues;

use Tests\Bridge\Support\InOneProcess;
use Tests\Queues\QueueTestCase;

/** A silent server is a socket that nobody reads. The connections waiting on it show how often it was waited for. */
final class ServerFaultsTest extends QueueTestCase
{
    use InOneProcess;

    public function testAConnectionThatDoesNotExistIsNamed(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'rediss']);

        [$error] = $app->json('queen:queues')['configuration_errors'];
        $this->assertStringStartsWith('QUEUE_CONNECTION is "rediss"', $error['message']);
        $this->assertSame('Set QUEUE_CONNECTION to redis.', $error['cure']);

        $output = $app->env(['QUEUE_CONNECTION' => 'redis://:hunter2@cache'])->artisan('queen:queues')->text();
        $this->assertStringContainsString('QUEUE_CONNECTION is a URL', $output);
        $this->assertStringNotContainsString('hunter2', $output);
    }
}
