<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Middleware;

use Closure;
use Illuminate\Http\JsonResponse;
use Illuminate\Http\Request;
use Illuminate\Http\Response as LaravelResponse;
use Symfony\Component\HttpFoundation\Response;

/** An application may keep JSON errors for its API alone. Whoever asks the dashboard for JSON still gets them. */
final class JsonErrors
{
    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        $response = $next($request);
        $response->setVary('Accept', replace: false);
        if (!$request->wantsJson() || $response instanceof JsonResponse || $response->isSuccessful()) {
            return $response;
        }

        // The dashboard itself never redirects such a request, so this is the way to a login page.
        $status = $response->isRedirection() ? 401 : $response->getStatusCode();
        $headers = array_diff_key(
            $response->headers->all(),
            array_flip(['content-type', 'content-length', 'location']),
        );

        return new JsonResponse(
            ['message' => self::refusal($response) ?? Response::$statusTexts[$status] ?? 'Error'],
            $status,
            $headers,
        );
    }

    /** Only a refusal's words are meant for the visitor: any other exception's could hold a secret. */
    private static function refusal(Response $response): ?string
    {
        $fault = $response instanceof LaravelResponse ? $response->exception : null;

        return in_array($response->getStatusCode(), [403, 419], true) && filled($fault?->getMessage())
            ? $fault?->getMessage()
            : null;
    }
}
