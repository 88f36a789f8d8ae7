<?php

declare(strict_types=1);

namespace Tests\Queues;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Testbed;

/** Left to their own timeouts the clients would wait for ever here. benches/check.php takes the times. */
final class HungServersTest extends QueueTestCase
{
    #[TestWith([
        ['QUEEN_MONITOR_STORE'],
        ['status', 'check', 'doctor', 'queues', 'alerts', 'silence', 'workers', 'jobs', 'failures', 'tags'],
    ], 'the store')]
    #[TestWith([['QUEUE_CONNECTION'], ['status', 'check', 'doctor', 'queues']], 'the queues')]
    #[TestWith([
        ['QUEEN_MONITOR_STORE', 'QUEUE_CONNECTION', 'CACHE_STORE'],
        ['status', 'check', 'doctor', 'alerts'],
    ], 'all')]
    public function testEveryCommandAnswersAndNamesTheRedisThatHangs(array $onRedis, array $commands): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = $this->app(['REDIS_PORT' => $port, ...array_fill_keys($onRedis, 'redis')]);
        $app->phpOptions = ['-d', 'default_socket_timeout=-1'];
        $app->work()->succeeded();
        $redis->signal(SIGSTOP);

        $runs = array_map(static fn($command) => $app->start("queen:{$command}"), $commands);

        foreach (array_combine($commands, $runs) as $command => $run) {
            $text = "{$command}: {$run->wait()->text()}";
            $this->assertMatchesRegularExpression("/127.0.0.1:{$port}.*(timed out|did not answer)/", $text);
            $this->assertSame(['status' => 2, 'queues' => 0][$command] ?? 1, $run->exitCode, $text);
        }
    }
}
