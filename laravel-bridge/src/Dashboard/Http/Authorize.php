<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Http;

use Closure;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Http\Request;
use QueenMonitor\Settings\OfficialClient;
use Symfony\Component\HttpFoundation\Response;

/** Open in `local`, unless the official client's dashboard is not. Otherwise the Gate decides, and an undefined one refuses. */
final class Authorize
{
    public const ABILITY = 'viewQueenDashboard';

    public function __construct(
        private readonly Application $app,
        private readonly OfficialClient $official,
    ) {}

    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        if (!$this->isOpenLocally(self::ABILITY)) {
            $this->app->make(Gate::class)->authorize(self::ABILITY);
        }

        return $next($request);
    }

    public function isOpenLocally(string $ability): bool
    {
        return (
            $this->app->environment() === 'local'
            && $this->official->allowsLocal($this->app->make(Gate::class)->has($ability))
        );
    }
}
