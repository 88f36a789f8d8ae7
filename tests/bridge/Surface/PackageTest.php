<?php

declare(strict_types=1);

namespace Tests\Bridge\Surface;

use Illuminate\Support\Arr;
use Tests\Bridge\Support\InOneProcess;
use Tests\Support\Testbed;
use Tests\Surface\SurfaceTestCase;

final class PackageTest extends SurfaceTestCase
{
    use InOneProcess;

    private const EVERY_COMMANDS_OPTIONS = [
        'help',
        'silent',
        'quiet',
        'verbose',
        'version',
        'ansi',
        'no-ansi',
        'no-interaction',
        'env',
    ];

    public function testCommandsKeepTheirArgumentsAndOptions(): void
    {
        $list = $this->app()->artisan('list', 'queen', '--format=json')->succeeded()->output();

        $lines = [];
        foreach (json_decode($list, true)['commands'] as ['name' => $line, 'definition' => $definition]) {
            $options = Arr::except($definition['options'], self::EVERY_COMMANDS_OPTIONS);
            foreach ([...array_values($definition['arguments']), ...array_values($options)] as $input) {
                $value = $input['accept_value'] ?? $input['default'] !== null
                    ? '=' . implode('', (array) $input['default'])
                    : '';
                $line .= $input['is_required'] ?? false ? " {$input['name']}" : " [{$input['name']}{$value}]";
            }
            $lines[] = $line;
        }

        $this->assertPinned('commands', $lines);
    }

    public function testSettingsKeepTheirKeysVariablesAndDefaults(): void
    {
        $file = Testbed::root() . '/laravel-bridge/config/queen-monitor.php';
        preg_match_all("/env\('(\w+)'/", file_get_contents($file), $variables);
        $app = $this->app();
        $schema = $app->run(
            'return array_map(fn ($row) => [$row[0], $row[2]], QueenMonitor\Settings\Schema::SETTINGS)',
        );
        // Each variable holds its own name, so the loaded config shows which key it feeds.
        $config = $app->env(array_combine($variables[1], $variables[1]))->run("return config('queen-monitor')");

        $lines = [];
        foreach (Arr::dot($config) as $key => $value) {
            [$variable, $default] = $schema[$key] ?? [null, $value];
            $this->assertSame($variable ?? $default, $value, "The config and the schema disagree on {$key}.");
            $lines[] = trim("{$key} {$variable}") . ' = ' . json_encode($default, JSON_UNESCAPED_SLASHES);
        }

        $this->assertSame([], array_diff(array_keys($schema), array_keys(Arr::dot($config))));
        $this->assertPinned('settings', $lines);
    }

    public function testRoutesKeepTheirPathsAndNames(): void
    {
        $routes = array_filter($this->app()->json('route:list'), static fn($route) => str_starts_with(
            $route['action'],
            'QueenMonitor\\',
        ));

        $this->assertPinned('routes', array_map(
            static fn($route) => "/{$route['uri']} {$route['method']} {$route['name']}",
            $routes,
        ));
    }

    public function testEventsKeepTheirProperties(): void
    {
        $source = Testbed::root() . '/laravel-bridge/src/';
        $classes = array_map(
            static fn($file) => 'QueenMonitor\\' . strtr(substr($file, strlen($source), -strlen('.php')), '/', '\\'),
            glob("{$source}*/Events/*.php"),
        );
        $classes = var_export([...$classes, 'Queen\Laravel\Events\LongWaitDetected'], true);

        $this->assertPinned('events', $this->app()->run(<<<PHP
            \$properties = fn (\$class) => array_map(
                fn (\$property) => "{\$property->getType()} \\\${\$property->name}",
                (new ReflectionClass(\$class))->getProperties(ReflectionProperty::IS_PUBLIC),
            );
            return [
                ...array_map(fn (\$class) => \$class . '(' . implode(', ', \$properties(\$class)) . ')', {$classes}),
                ...array_map(fn (\$kind) => \$kind::class . "::{\$kind->name} = {\$kind->value}", QueenMonitor\Alerts\Kind::cases()),
            ];
            PHP));
    }
}
