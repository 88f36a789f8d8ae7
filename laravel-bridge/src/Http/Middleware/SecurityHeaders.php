<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Middleware;

use Closure;
use Illuminate\Http\Request;
use Symfony\Component\HttpFoundation\Response;

final class SecurityHeaders
{
    private const POLICY = [
        "default-src 'none'",
        "style-src 'self'",
        "script-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ];

    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        $response = $next($request);

        // An error page is the application's own, and this policy would strip it of its styles.
        if ($response->getStatusCode() < 400) {
            $response->headers->set('Content-Security-Policy', implode('; ', self::POLICY));
        }
        $response->headers->add([
            'X-Content-Type-Options' => 'nosniff',
            'Referrer-Policy' => 'same-origin',
            'X-Robots-Tag' => 'noindex',
        ]);

        return $response;
    }
}
