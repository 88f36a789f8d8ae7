<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Actions\BatchControls;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Sources\Batches\Batches;
use QueenMonitor\Sources\FailedJobs\BatchCauses;
use QueenMonitor\Text\PlainText;
use Symfony\Component\HttpFoundation\Response;

final class BatchPages
{
    #[Page('batches', tab: 'Batches', under: 'queues', listQuery: ['unfinished', 'before'])]
    public function list(PageContext $context, Batches $batches, Judge $judge): Response
    {
        $read = static function (Reports $reports) use ($context, $batches, $judge): array {
            $before = $context->address->get('before');
            [$lines, $next] = $batches->page(
                $reports,
                25,
                $before === null ? null : PlainText::line($before),
                $context->address->get('unfinished') !== null,
            );
            $judged = $judge->batches($reports, $lines);
            $data = ['batches' => $judged->batches, 'findings' => $judged->findings, 'next' => $next];

            return [$data, $data];
        };

        return $context->attempt('batches', $read);
    }

    #[Page('batches/batch', 'batch')]
    public function show(PageContext $context, Batches $batches, Judge $judge, BatchCauses $causes): Response
    {
        $id = $context->address->get('id');
        if ($id === null) {
            return $context->lacks('id');
        }

        $read = static function (Reports $reports) use ($id, $batches, $judge, $causes): array {
            $batch = $batches->find($reports, $id);
            $judged = $judge->batches($reports, [$batch]);
            $data = [
                'batch' => $judged->batches[0],
                'finding' => $judged->findings[0] ?? null,
                'causes' => $causes->of($reports, $batch, seconds: 0.1),
            ];

            return [$data, $data];
        };

        return $context->attempt('batch', $read);
    }

    #[Change('batches/cancel')]
    public function cancel(PageContext $context, Form $form, Batches $batches, BatchControls $controls): Response
    {
        return $form->submit(static function () use ($context, $form, $batches, $controls): array {
            $batch = $batches->find($context->reports->native, $form->text('id'));

            return $form->act(
                $context->reports->native,
                $controls->cancel($batch),
                $context->address->to('batches/batch', ['id' => $batch->id]),
            );
        }, $context->address->up());
    }
}
