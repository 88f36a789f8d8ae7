<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Str;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Names;
use QueenMonitor\Servers\Target;

/** The queues that Queen's supervisor and Horizon are configured to work. */
final class SupervisedQueues
{
    public function __construct(
        private readonly Repository $config,
        private readonly Connections $connections,
    ) {}

    /** @return list<Target> with a consumer group where the supervisor names one */
    public function all(): array
    {
        $targets = [];
        foreach (array_filter((array) $this->config->get('queen.supervisor.supervisors'), is_array(...)) as $pool) {
            $targets[] = $this->ofPool($pool, 'queen');
        }
        foreach ($this->horizonPools() as $pool) {
            $targets[] = $this->ofPool($pool, 'redis');
        }

        return array_merge(...$targets);
    }

    /**
     * @param array<array-key, mixed> $pool
     * @return list<Target>
     */
    private function ofPool(array $pool, string $usualConnection): array
    {
        $connection = Names::listed($pool['connection'] ?? null)[0] ?? $usualConnection;
        $queues = Names::listed($pool['queues'] ?? $pool['queue'] ?? null);

        return Target::each(
            $this->connections->source($connection),
            $queues === [] ? $this->connections->defaultQueues($connection) : $queues,
            Names::listed($pool['consumer_group'] ?? null)[0] ?? null,
        );
    }

    /**
     * Horizon runs the first environment whose pattern matches, laid over its defaults.
     *
     * @return array<array-key, array<array-key, mixed>>
     */
    private function horizonPools(): array
    {
        $current = (string) ($this->config->get('horizon.env') ?? $this->config->get('app.env'));
        $environments = array_filter((array) $this->config->get('horizon.environments'), is_array(...));
        foreach ($environments as $pattern => $pools) {
            if (Str::is((string) $pattern, $current)) {
                $pools = array_replace_recursive((array) $this->config->get('horizon.defaults'), $pools);

                return array_filter($pools, is_array(...));
            }
        }

        return [];
    }
}
