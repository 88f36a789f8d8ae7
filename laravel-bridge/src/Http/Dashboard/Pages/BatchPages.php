<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Actions\BatchControls;
use QueenMonitor\Alerts\Stalls;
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
    #[Page('batches', menu: 'Batches', icon: 'M3 8h14v9H3zM5 5.5h10M7 3h6', listQuery: ['unfinished', 'before'])]
    public function list(PageContext $context, Batches $batches, Stalls $stalls): Response
    {
        $read = static function (Reports $reports) use ($context, $batches, $stalls): array {
            $before = $context->address->get('before');
            [$lines, $next] = $batches->page(
                $reports,
                25,
                $before === null ? null : PlainText::line($before),
                $context->address->get('unfinished') !== null,
            );
            $found = $stalls->among($reports, $lines);

            return [
                ['batches' => $lines, 'stalls' => $found, 'next' => $next],
                ['batches' => $lines, 'findings' => array_values($found), 'next' => $next],
            ];
        };

        return $context->attempt('batches', $read);
    }

    #[Page('batches/batch', 'batch')]
    public function show(PageContext $context, Batches $batches, Stalls $stalls, BatchCauses $causes): Response
    {
        $id = $context->address->get('id');
        if ($id === null) {
            return $context->lacks('id');
        }

        $read = static function (Reports $reports) use ($id, $batches, $stalls, $causes): array {
            $batch = $batches->find($reports, $id);
            $data = [
                'batch' => $batch,
                'finding' => $stalls->among($reports, [$batch])[$batch->id] ?? null,
                'causes' => $causes->of($reports, $batch),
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
