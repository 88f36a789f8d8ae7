<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Closure;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Redis\Connections\PhpRedisClusterConnection;
use Illuminate\Redis\Connections\PhpRedisConnection;
use Illuminate\Redis\Connections\PredisClusterConnection;
use RuntimeException;

/**
 * Raw commands to each server that holds a connection's keys. The clients' own `scan()` methods differ in how they
 * treat prefixes and cursors, by client, version and option.
 *
 * @mago-expect analysis:mixed-method-access(11),mixed-property-access,mixed-argument Neither client need be installed.
 */
final readonly class RedisNodes
{
    /** About a millisecond of the server's time. */
    public const KEYS_PER_SCAN = 1000;

    /** @param array<string, Closure(list<string>): mixed> $senders By address. */
    private function __construct(
        private string $prefix,
        private array $senders,
    ) {}

    public static function of(Connection $redis): self
    {
        /** @var mixed $client */
        $client = $redis->client();
        $senders = [];
        if ($redis instanceof PhpRedisConnection) {
            $nodes = $redis instanceof PhpRedisClusterConnection ? (array) $client->_masters() : [null];
            foreach ($nodes as $node) {
                $senders[(string) json_encode($node)] = static function (array $command) use ($client, $node): mixed {
                    $reply = $client->rawCommand(...$node === null ? $command : [$node, ...$command]);

                    return $reply === false ? throw new RuntimeException((string) $client->getLastError()) : $reply;
                };
            }

            return new self((string) $client->_prefix(''), $senders);
        }

        // A cursor means something only to the server that gave it, so not to any replica that Predis may choose.
        $link = $client->getConnection();
        if (is_object($link) && method_exists($link, 'switchToMaster')) {
            $client->getConnection()->switchToMaster();
        }
        $nodes = $redis instanceof PredisClusterConnection ? iterator_to_array($client->getIterator()) : [$client];
        foreach ($nodes as $address => $node) {
            $senders["node {$address}"] = static function (array $command) use ($node): mixed {
                /** @var bool $isError */
                $isError = false;
                $reply = $node->executeRaw($command, $isError);

                return $isError ? throw new RuntimeException((string) $reply) : $reply;
            };
        }

        return new self((string) $client->getOptions()->prefix?->getPrefix(), $senders);
    }

    /** @return list<string> */
    public function addresses(): array
    {
        return array_keys($this->senders);
    }

    /** Of all the servers together. */
    public function keyCount(): int
    {
        return array_sum(array_map(static fn(Closure $send): int => (int) $send(['DBSIZE']), $this->senders));
    }

    /**
     * One call of SCAN, for the keys that begin with `$start` and go on as `$pattern` says.
     *
     * @return array{string, list<string>} The next cursor, and what follows `$start` in each key.
     */
    public function scan(string $address, string $cursor, string $start, string $pattern): array
    {
        $start = $this->prefix . $start;
        $match = addcslashes($start, '\\*?[]') . $pattern;
        /** @var array{string, list<string>} $reply */
        $reply = $this->senders[$address](['SCAN', $cursor, 'MATCH', $match, 'COUNT', (string) self::KEYS_PER_SCAN]);
        $rest = static fn(string $key): string => substr($key, strlen($start));

        return [(string) $reply[0], array_map($rest, $reply[1])];
    }
}
