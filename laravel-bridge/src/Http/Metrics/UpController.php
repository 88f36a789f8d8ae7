<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Metrics;

use Illuminate\Http\JsonResponse;
use Illuminate\Http\Request;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Native\Reports;
use QueenMonitor\Text\Mask;
use Symfony\Component\HttpFoundation\Response;

/** The health URL: what `queen:status --json` prints, with a status that an uptime monitor understands. */
final class UpController
{
    public function __invoke(Request $request, TokenGuard $guard, Judge $judge, Reports $reports): Response
    {
        $refusal = $guard->refusal($request);
        if ($refusal !== null) {
            return $refusal;
        }
        $judgement = $judge->current($reports);

        return new JsonResponse(
            Mask::json($judgement, JSON_UNESCAPED_SLASHES),
            $judgement->isDown ? 503 : 200,
            TokenGuard::HEADERS,
            json: true,
        );
    }
}
