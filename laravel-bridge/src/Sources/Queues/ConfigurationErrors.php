<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use BackedEnum;
use Illuminate\Contracts\Config\Repository;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Servers\Connections;

/** Mistakes in config/queue.php that make a dispatch throw, and leave no queue to show them. */
final readonly class ConfigurationErrors
{
    public function __construct(
        private Repository $config,
        private Connections $connections,
    ) {}

    /** @return list<Fault> */
    public function all(): array
    {
        // As Laravel reads it, which forgives no space.
        $default = $this->config->get('queue.default') ?? 'null';
        $default = (string) ($default instanceof BackedEnum ? $default->value : $default);
        if ($this->connections->driver($default) === null) {
            return [new Fault(
                'QUEUE_CONNECTION',
                'QUEUE_CONNECTION is '
                . self::shown($default)
                . ', but config/queue.php has no such connection, so no job can be dispatched.',
                "Set QUEUE_CONNECTION to {$this->suggestion($default)}.",
            )];
        }

        $missing = array_filter(
            $this->connections->destinations($default),
            fn(string $member): bool => $this->connections->driver($member) === null,
        );

        return array_values(array_map(
            fn(string $member): Fault => new Fault(
                "queue.connections.{$default}",
                "The connection {$default} fails over to "
                . self::shown($member)
                . ', but config/queue.php has no such connection.',
                "Change it to {$this->suggestion($member)}.",
            ),
            $missing,
        ));
    }

    private function suggestion(string $typed): string
    {
        $names = $this->connections->names();
        $distance = static fn(string $name): int => levenshtein(strtolower(trim($typed)), strtolower($name));
        $near = array_filter($names, static fn(string $name): bool => $distance($name) <= 2);
        usort($near, static fn(string $one, string $other): int => $distance($one) <=> $distance($other));

        return $near[0] ?? 'one of ' . implode(', ', $names);
    }

    /** A server's URL is an easy thing to put here, and may hold a password. */
    private static function shown(string $name): string
    {
        return str_contains($name, '://') ? 'a URL' : '"' . mb_scrub($name, 'UTF-8') . '"';
    }
}
