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
        Pages\Queues::class,
        Pages\Queue::class,
        Pages\PastMoment::class,
        Pages\Waiting::class,
        Pages\BatchPages::class,
        Pages\Failures::class,
        Pages\Failed::class,
        Pages\LockPages::class,
        Pages\Jobs::class,
        Pages\JobClass::class,
        Pages\Top::class,
        Pages\Tags::class,
        Pages\History::class,
        Pages\Job::class,
        Pages\Workers::class,
        Pages\Stop::class,
        Pages\Alerts::class,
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

    /** The name of the page whose entry in the menu this one is under. */
    public static function entryOf(string $name): string
    {
        return self::pages()[$name]->under ?? $name;
    }

    /** @return array<string, Page> The pages that share its entry, by name. None if it has that to itself. */
    public static function tabsOf(string $name): array
    {
        $isTab = static fn(Page $page, string $own): bool => (
            $page->tab !== null
            && self::entryOf($own) === self::entryOf($name)
        );

        return array_filter(self::pages(), $isTab, ARRAY_FILTER_USE_BOTH);
    }
}
