<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Doctor\Doctor;

final class Health
{
    public function __invoke(PageContext $context, Doctor $doctor): Response
    {
        $findings = ['error' => [], 'warning' => [], 'advice' => [], 'ok' => []];
        foreach ($doctor->findings() as $finding) {
            $findings[$finding->level->value][] = $finding;
        }

        return $context->show('health', ['findings' => $findings, 'settings' => $context->settings->inForce()]);
    }
}
