<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Foundation\Application;

/** A relative path starts at the application's root: workers and the web server run in different folders. */
final class Paths
{
    public function __construct(
        private readonly Application $app,
    ) {}

    public function resolve(?string $path): ?string
    {
        return $path === null || str_starts_with($path, '/') ? $path : $this->app->basePath($path);
    }
}
