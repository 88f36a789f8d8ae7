<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Closure;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Redis\Factory;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Redis\RedisManager;
use Illuminate\Support\Str;
use ReflectionProperty;
use Throwable;

/**
 * The application's Redis connections, opened a second time with short timeouts. By default a silent server holds a
 * call for a minute, and shortening that on the shared socket would break the application's blocking calls.
 */
final class BoundedRedis
{
    /** @var array<string, Connection> */
    private array $open = [];

    public function __construct(
        private readonly Container $container,
        private readonly Deadline $deadline,
        private readonly RedisAddresses $addresses,
    ) {}

    /**
     * @mago-expect lint:no-ini-set(2) Sockets that no setting reaches, such as Sentinel's, take their timeout from it.
     *
     * @template T
     * @param Closure(Connection): T $call
     * @param ?Factory $manager If not the application's usual one.
     * @return T
     * @throws Unanswered
     */
    public function use(string $name, Closure $call, ?Factory $manager = null): mixed
    {
        $timeout = $this->deadline->timeout();
        $usual = ini_set('default_socket_timeout', (string) ceil($timeout));
        $patience = new Budget($timeout * 0.9);
        $attempt = function () use ($name, $call, $manager, $timeout, $patience): mixed {
            try {
                return $call($this->open[$name] ??= $this->connect($name, $manager, $timeout));
            } catch (Throwable $fault) {
                // A late reply would answer the next call.
                unset($this->open[$name]);

                throw $this->explain($name, $fault, isSilent: $patience->isSpent());
            }
        };

        try {
            return $this->deadline->wait($this->addresses->identity($name), $attempt);
        } catch (Throwable $fault) {
            throw $this->explain($name, $fault, isSilent: true);
        } finally {
            if ($usual !== false) {
                ini_set('default_socket_timeout', $usual);
            }
        }
    }

    private function connect(string $name, ?Factory $manager, float $timeout): Connection
    {
        $manager ??= $this->container->make(Factory::class);
        if (!$manager instanceof RedisManager) {
            return $manager->connection($name);
        }
        // A copy keeps the clients that the application has added.
        $manager = clone $manager;
        $property = new ReflectionProperty(RedisManager::class, 'config');
        $config = (array) $property->getValue($manager);
        $config['options'] = (array) ($config['options'] ?? []);
        $property->setValue($manager, self::impatient($config, [
            'timeout' => $timeout,
            'read_timeout' => $timeout,
            'read_write_timeout' => $timeout,
            'max_retries' => 0,
            'command_retries' => 0,
            // A persistent socket is shared with the application however it is opened.
            'persistent' => false,
        ]));

        return $manager->resolve($name);
    }

    /**
     * The two clients read their limits at several depths, so each server and each set of options gets them.
     *
     * @param array<array-key, mixed> $config
     * @param array<string, mixed> $limits
     * @return array<array-key, mixed>
     */
    private static function impatient(array $config, array $limits): array
    {
        foreach (array_filter($config, is_array(...)) as $key => $part) {
            $part = self::impatient($part, $limits);
            $isServer = array_intersect_key($part, ['host' => 0, 'url' => 0, 'path' => 0]) !== [];
            $config[$key] =
                $isServer || $key === 'options' || $key === 'parameters' ? array_replace($part, $limits) : $part;
        }

        return $config;
    }

    private function explain(string $name, Throwable $fault, bool $isSilent): Unanswered
    {
        if ($fault instanceof Unanswered) {
            return $fault;
        }
        $address = $this->addresses->server($name);
        $server = $address === null ? "The Redis connection [{$name}]" : "Redis at {$address}";
        $place = "the Redis connection [{$name}] in config/database.php";
        $cause = Unanswered::quote($fault, $this->addresses->passwords($name));
        $says = static fn(string ...$words): bool => Str::contains($cause, $words, ignoreCase: true);

        return match (true) {
            $isSilent => new Unanswered(
                "{$server} did not answer in time.",
                'Check that it is running, and is neither stopped, overloaded nor behind a firewall.',
            ),
            $says('without any password configured', 'no password is set') => new Unanswered(
                "{$server} has no password, but was given one.",
                "Remove the password (REDIS_PASSWORD) of {$place}.",
            ),
            $says('NOAUTH') => new Unanswered(
                "{$server} asks for a password.",
                "Set one (REDIS_PASSWORD) for {$place}.",
            ),
            $says('WRONGPASS', 'invalid password', '`AUTH` failed') => new Unanswered(
                "{$server} refused the password.",
                "Correct the password and user name (REDIS_PASSWORD, REDIS_USERNAME) of {$place}.",
            ),
            $says('NOPERM', 'unknown command') => new Unanswered(
                "{$server} refused a command ({$cause}).",
                "Allow it to the user of {$place}.",
                isForbidden: true,
            ),
            $says('CROSSSLOT') => new Unanswered(
                "{$server} is a cluster, and the keys that belong together lie in different slots.",
                'Put braces round the name of each queue, as in {default}. Laravel needs them there too.',
            ),
            $says('certificate', 'cafile', 'crypto', 'SSL') => new Unanswered(
                "TLS to {$server} failed ({$cause}).",
                "Check the scheme, host name and CA file of {$place}.",
            ),
            $says('not configured') => new Unanswered($cause, "Add {$place}, or name another."),
            $says('Class "', 'PHP Redis extension') => new Unanswered(
                "PHP has no Redis client ({$cause}).",
                'Install the phpredis extension, or install predis/predis and set REDIS_CLIENT=predis.',
            ),
            $says('LOADING', 'BUSY', 'OOM ', 'MISCONF', 'CLUSTERDOWN', 'MASTERDOWN', 'max number of clients')
                => new Unanswered("{$server} cannot serve now ({$cause}).", "See that server's log."),
            default => new Unanswered(
                "{$server} cannot be read ({$cause}).",
                "Check that it is running, and the address of {$place}.",
            ),
        };
    }
}
