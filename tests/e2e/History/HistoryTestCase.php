<?php

declare(strict_types=1);

namespace Tests\History;

use Tests\Fleet\FleetTestCase;
use Tests\Support\App;

abstract class HistoryTestCase extends FleetTestCase
{
    /** These fields of each attempt that `queen:history` finds, or the value alone of a single field. */
    protected static function found(App $app, string|array $fields, string ...$options): array
    {
        $line = static fn(array $attempt): mixed => is_string($fields)
            ? $attempt[$fields]
            : array_map(static fn(string $field): mixed => $attempt[$field], $fields);

        return array_map($line, $app->json('queen:history', ...$options)['attempts']);
    }

    /** Dispatches by these statements, in which `Order` is the fixture, and has a worker run all that follows. */
    protected static function perform(App $app, string $statements, string ...$options): App
    {
        $app->run('class_exists("Order", false) || class_alias(App\History\Order::class, "Order"); ' . $statements);
        $app->work(...$options);

        return $app;
    }

    protected function assertSays(string $text, string ...$parts): void
    {
        foreach ($parts as $part) {
            $this->assertStringContainsString($part, (string) preg_replace('/\s+/', ' ', $text));
        }
    }
}
