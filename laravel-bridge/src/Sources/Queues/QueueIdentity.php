<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Illuminate\Contracts\Container\Container;
use Illuminate\Queue\QueueRoutes;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use ReflectionProperty;

/**
 * Which names lead to the same jobs: `Queue::forward`, a failover connection, or two connections to one table or Redis.
 * It remembers what it has read of the configuration, so make one for each report.
 */
final class QueueIdentity
{
    /** @var array<string, string> */
    private array $places = [];

    /** @var array<string, string> */
    private array $sources = [];

    /** @var array<string, string> */
    private array $suffixes = [];

    /** @var array<string, list<string>> */
    private array $ways = [];

    private ?QueueRoutes $routes = null;

    /** @var list<string> */
    private array $forwarded = [];

    public function __construct(
        private readonly Connections $connections,
        Container $container,
    ) {
        $routes = $container->bound('queue.routes') ? $container->make('queue.routes') : null;
        // Only recent Laravels can forward, and they keep the list to themselves.
        if ($routes instanceof QueueRoutes && property_exists($routes, 'forwards')) {
            $this->routes = $routes;
            $forwards = (array) (new ReflectionProperty($routes, 'forwards'))->getValue($routes);
            $this->forwarded = array_map(strval(...), array_keys($forwards));
        }
    }

    /** Where the jobs are that a worker takes, or a dispatch puts, under this name. */
    public function actual(Target $named): Target
    {
        $connection = $this->source($named->connection);
        $queue = $this->routes?->forwardedQueue($named->queue, $connection) ?? $named->queue;
        $this->suffixes[$connection] ??= $this->connections->suffix($connection);
        $name = Connections::nameWithout($this->suffixes[$connection], (string) $queue);

        return new Target($connection, $name, $named->consumerGroup);
    }

    /** Equal for actual queues that are the same jobs. */
    public function jobs(Target $actual): string
    {
        return $this->place($actual->connection) . $actual->queue;
    }

    public function place(string $connection): string
    {
        return $this->places[$connection] ??= $this->connections->place($connection);
    }

    /**
     * Every name that leads to an actual queue, its own first. There is none if it is forwarded and nothing leads to it.
     *
     * @return list<Target>
     */
    public function names(Target $actual): array
    {
        $names = [];
        foreach ($this->ways($actual->connection) as $connection) {
            foreach (array_unique([$actual->queue, ...$this->forwarded]) as $queue) {
                $name = new Target($connection, $queue);
                if ($this->actual($name)->queue === $actual->queue) {
                    $names[] = $name;
                }
            }
        }

        return $names;
    }

    public function source(string $connection): string
    {
        return $this->sources[$connection] ??= $this->connections->source($connection);
    }

    /** @return list<string> The connections whose workers take their jobs from the same place. */
    private function ways(string $connection): array
    {
        return $this->ways[$connection] ??= array_values(array_filter(
            array_unique([$connection, ...$this->connections->names()]),
            fn(string $other): bool => $this->place($this->source($other)) === $this->place($connection),
        ));
    }
}
