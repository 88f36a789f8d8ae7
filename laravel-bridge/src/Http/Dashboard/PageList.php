<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use ReflectionClass;

/** The dashboard's pages. Their attributes give the routes, the menu and what stays open in maintenance mode. */
final class PageList
{
    /** In the order of the menu. */
    private const CLASSES = [
        Pages\Overview::class,
        Pages\Queue::class,
        Pages\Alerts::class,
        Pages\Jobs::class,
        Pages\JobClass::class,
        Pages\History::class,
        Pages\Tags::class,
        Pages\Failures::class,
        Pages\Job::class,
        Pages\Failed::class,
        Pages\LockPages::class,
        Pages\BatchPages::class,
        Pages\Workers::class,
        Pages\ActionList::class,
        Pages\Actions::class,
        Pages\Health::class,
    ];

    /** @var array<string, array{Page|Change, string}> */
    private static array $routes = [];

    /** @return array<string, array{Page|Change, string}> By name, each with its `Class@method`. */
    public static function routes(): array
    {
        foreach (self::$routes === [] ? self::CLASSES : [] as $class) {
            foreach ((new ReflectionClass($class))->getMethods() as $method) {
                foreach ([...$method->getAttributes(Page::class), ...$method->getAttributes(Change::class)] as $found) {
                    $route = $found->newInstance();
                    self::$routes[$route->name ?? strtr($route->path, '/', '.')] = [$route, "{$class}@{$method->name}"];
                }
            }
        }

        return self::$routes;
    }

    /** @return array<string, Page> By name. */
    public static function pages(): array
    {
        $routes = array_map(static fn(array $route): Page|Change => $route[0], self::routes());

        return array_filter($routes, static fn(Page|Change $route): bool => $route instanceof Page);
    }
}
