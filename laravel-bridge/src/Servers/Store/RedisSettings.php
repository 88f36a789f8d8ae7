<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Arr;
use Illuminate\Support\ConfigurationUrlParser;
use InvalidArgumentException;
use QueenMonitor\Settings\InvalidSetting;
use QueenMonitor\Settings\Paths;
use QueenMonitor\Settings\Settings;

/** One of the application's own Redis connections, in the extension's terms: a server, a cluster, or Sentinels. */
final readonly class RedisSettings
{
    private const SENTINEL_PORT = 26_379;

    public function __construct(
        private Repository $config,
        private Settings $settings,
        private Paths $paths,
    ) {}

    /**
     * @return array<string, mixed>
     * @throws InvalidSetting
     */
    public function of(string $name): array
    {
        $redis = (array) $this->config->get('database.redis');
        $clusters = (array) ($redis['clusters'] ?? []);
        $isUnderClusters = !array_key_exists($name, $redis);
        $written = (array) ($redis[$name] ?? $clusters[$name] ?? []);
        if ($written === []) {
            throw self::refusal($name, 'is not in config/database.php');
        }
        $listed = array_values(array_filter($written, is_int(...), ARRAY_FILTER_USE_KEY));
        $nodes = array_map(static fn(mixed $node): array => self::parsed($name, $node), $listed);
        $own = self::parsed($name, array_filter($written, is_string(...), ARRAY_FILTER_USE_KEY));

        // What the connection leaves unset comes from its options, then from those of all connections.
        $layers = [];
        foreach ([$redis, $isUnderClusters ? $clusters : [], $own] as $holder) {
            $options = (array) ($holder['options'] ?? []);
            $parameters = (array) ($options['parameters'] ?? []);
            array_push($layers, $options, (array) ($parameters[$name] ?? $parameters));
        }
        $options = array_replace(...array_map(Arr::whereNotNull(...), [...$layers, $own]));

        // Without this option Predis spreads keys over independent servers by itself, and any one can hold the store.
        $isCluster =
            $isUnderClusters && (($redis['client'] ?? null) !== 'predis' || ($options['cluster'] ?? null) === 'redis');
        $sentinels = self::sentinels($options, $nodes);
        $server = new RedisServer(array_replace($options, $sentinels === [] ? self::primary($nodes) : []));

        return [
            ...$this->forExtension($server),
            ...($isCluster ? ['database' => 0] : []),
            'prefix' => $this->prefix($server->text('prefix') ?? '', $isCluster),
            'cluster_prefix' => $this->prefix($server->text('prefix') ?? '', isCluster: true),
            'topology' => match (true) {
                $sentinels !== [] => [
                    'kind' => 'sentinel',
                    'service' => $server->text('sentinel_service', 'service') ?? 'mymaster',
                    'sentinels' => array_map($this->forExtension(...), $sentinels),
                ],
                $isCluster => [
                    'kind' => 'cluster',
                    'nodes' => array_map(static fn(array $node): array => (new RedisServer(
                        $node,
                    ))->hostAndPort(), $nodes),
                ],
                default => ['kind' => 'single'],
            },
        ];
    }

    /**
     * Predis lists Sentinels in place of a server. The Sentinel connectors for phpredis have options of their own.
     *
     * @param array<array-key, mixed> $options
     * @param list<array<array-key, mixed>> $nodes
     * @return list<RedisServer>
     */
    private static function sentinels(array $options, array $nodes): array
    {
        if (($options['replication'] ?? null) !== 'sentinel') {
            $shared = ['port' => self::SENTINEL_PORT];
            foreach (['host', 'port', 'username', 'password', 'ssl'] as $key) {
                $shared = array_replace($shared, Arr::whereNotNull([$key => $options["sentinel_{$key}"] ?? null]));
            }
            $isAsked = Arr::hasAny($options, ['sentinel_service', 'sentinel_host', 'sentinel_hosts']);
            $nodes = array_map(
                static fn(mixed $node): array => array_replace($shared, Arr::whereNotNull((array) $node)),
                $isAsked ? array_values((array) ($options['sentinel_hosts'] ?? [[]])) : [],
            );
        }

        return array_map(static fn(array $node): RedisServer => new RedisServer(['database' => 0] + $node), $nodes);
    }

    /**
     * The node that Predis's replication writes to, or else the first.
     *
     * @param list<array<array-key, mixed>> $nodes
     * @return array<array-key, mixed>
     */
    private static function primary(array $nodes): array
    {
        $isMarked = static fn(array $node): bool => ($node['role'] ?? $node['alias'] ?? null) === 'master';

        return Arr::whereNotNull(array_values(array_filter($nodes, $isMarked))[0] ?? $nodes[0] ?? []);
    }

    /**
     * @return array<array-key, mixed>
     * @throws InvalidSetting
     */
    private static function parsed(string $name, mixed $written): array
    {
        try {
            /** @var array<string, mixed>|string $written */
            return (new ConfigurationUrlParser())->parseConfiguration($written);
        } catch (InvalidArgumentException) {
            throw self::refusal($name, 'has a malformed URL');
        }
    }

    private static function refusal(string $name, string $why): InvalidSetting
    {
        return new InvalidSetting(
            "The Redis connection \"{$name}\" {$why}.",
            'Correct it, or name another in QUEEN_MONITOR_REDIS_CONNECTION.',
        );
    }

    /** @return array<string, mixed> */
    private function forExtension(RedisServer $server): array
    {
        return $server->forExtension($this->paths, $this->settings->string('ca_file'));
    }

    /** The application's name keeps apart two that share a server and a prefix. Braces keep a cluster's keys together. */
    private function prefix(string $prefix, bool $isCluster): string
    {
        $application = rawurlencode(Settings::typed($this->config->get('app.name')));
        $own = "queen-monitor:{$application}:{$this->settings->string('queen.namespace')}";

        return $isCluster ? "{$prefix}{{$own}}:" : "{$prefix}{$own}:";
    }
}
