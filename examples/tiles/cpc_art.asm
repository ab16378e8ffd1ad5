; The CPC's art, in the sheets of common/art.asm, with a letter for each pen:
;
;   W white   Y yellow   C cyan   R red    O orange   G green   M magenta   B sky blue
;   P pink    E grey     n navy   . clear  # + the wall's light and dark   = - the floor's

miner_art:
        db 4, 8, 16
        db "...YY... ...YY... ...YY... ...YY..."
        db "..YYYY.. ..YYYY.. ..YYYY.. ..YYYY.."
        db "..YYYEW. ..YYYEW. ..YYYEW. ..YYYEW."
        db ".OOOOOO. .OOOOOO. .OOOOOO. .OOOOOO."
        db "..OPPP.. ..OPPP.. ..OPPP.. ..OPPP.."
        db "..OPnP.. ..OPnP.. ..OPnP.. ..OPnP.."
        db "..PPPPP. ..PPPPP. ..PPPPP. ..PPPPP."
        db "...PPP.. ...PPP.. ...PPP.. ...PPP.."
        db "..RRR... ..RRR... ..RRR... ..RRR..."
        db "..RRBR.. .RRBBR.. ..RRBR.. ..BRRR.."
        db "..RRBB.. .RBBBRP. ..RRBB.. .PBBRRP."
        db "..BPBB.. .PBBBB.. ..BPBB.. ..BBBB.."
        db "..BBBB.. ..BBBB.. ..BBBB.. ..BBBB.."
        db "...BB... ..BBBB.. ...BB... ..BBBB.."
        db "...BB... .BB..BO. ..OBB... .BB..BO."
        db "...OOO.. .OO..OO. ..OOOO.. .OO..OO."
        db 0

; A cart, a bat, a spider and a ghost.
guardian_art:
        db 8, 8, 16
        db "........ ........ ........ ........ ...E.... ...E.... ...WW... ........"
        db "........ ........ ........ ........ ...E.... ...E.... ..WWWW.. ...WW..."
        db "...Y.... ........ M......M ........ ...E.... ...E.... .WWWWWW. ..WWWW.."
        db "..YWY.Y. ...Y.... M.M..M.M ........ ...GG... ...GG... .WWWWWW. .WWWWWW."
        db ".YOYOYO. .YYWYYO. M.MMMM.M ..M..M.. G.GGGG.G ..GGGG.. .WnWWnW. .WWWWWW."
        db ".OYOYOY. .OYOYOY. MMMMMMMM ..MMMM.. G.GYYG.G GGGYYGGG .WnWWnW. .WnWWnW."
        db "WWWWWWWW WWWWWWWW MMYMMYMM ..MMMM.. .GGGGGG. G.GGGG.G WWWWWWWW .WnWWnW."
        db "EEEEEEEE EEEEEEEE MMMMMMMM .MYMMYM. ..GGGG.. ..GGGG.. WWWWWWWW .WWWWWW."
        db "EREEEERE EREEEERE MMMMMMMM MMMMMMMM GGRGGRGG .GRGGRG. CWWnnWWC WWWWWWWW"
        db ".EEEEEE. .EEEEEE. M.MWWM.M MMMMMMMM G.GGGG.G G.GGGG.G .WWnnWW. WWWnnWWW"
        db ".EREERE. .EREERE. ...MM... MMMWWMMM .GGGGGG. GGGGGGGG .WWWWWW. CWWWWWWC"
        db ".EEEEEE. .EEEEEE. ........ M..MM..M G..WW..G .G.WW.G. .CWWWWC. .WWWWWW."
        db ".RR..RR. .RR..RR. ........ M......M G..WW..G .G.WW.G. .CWCCWC. .CWWWWC."
        db ".WR..WR. .RW..RW. ........ M......M G......G .G....G. .CCCCCC. .CCCCCC."
        db ".RW..RW. .WR..WR. ........ ........ ........ ........ .BCBBCB. .CBCCBC."
        db ".RR..RR. .RR..RR. ........ ........ ........ ........ .B.BB.B. ..B..B.."
        db 0

; Air, floor, wall, thorns, a stalactite and the scenery; then the door, shut and open.
still_art:
        db 16, 4, 8
        db ".... ==== ###+ .W.. CWCB .... .nn. nnn. ..EE EE.. EE.E E.EE ..YY YY.. YOnn nnOY"
        db ".... ==== ###+ .G.W CWCB .... n..n nnn. .EWW WWE. EWWW WWWE .YWW WWY. YOnB BnOY"
        db ".... =-=- #+++ .G.G .WC. .B.. n..n .... .E.E E.E. EE.Y Y.EE .YOO OOY. YOBB BBOY"
        db ".... ---- ++++ WG.G .WC. BWB. .nn. n.nn EE.E E.EE EE.O O.EE YOnn nnOY YOBC CBOY"
        db ".... -.-- #+## GG.G .CB. .B.. .nn. n.nn EE.E E.EE EE.E E.EE YOnn nnOY YOCC CCOY"
        db ".... ..-. #+## GGGG .C.. .... n..n .... EWWW WWWE EWWW WWWE YOnn nnOY YOCW WCOY"
        db ".... .... ++#+ .GG. .C.. .... n..n nnn. EE.E E.EE EE.E E.EE YOnn nnOY YOWW WWOY"
        db ".... .... ++++ .--. .B.. .... .nn. .... EE.E E.EE EE.E E.EE YOnn nnOY YYYY YYYY"
        db 0

belt_art:
        db 4, 4, 8
        db "YYnn nYYn nnYY YnnY"
        db "YYnn nYYn nnYY YnnY"
        db "EEEE EEEE EEEE EEEE"
        db ".WB. .BW. .BB. .BB."
        db ".WB. .BW. .BB. .BB."
        db ".BB. .BB. .BW. .WB."
        db ".BB. .BB. .BW. .WB."
        db "nnYY nYYn YYnn YnnY"
        db 0

; The key, glinting, and the crumbling floor.
key_art:
        db 5, 4, 8
        db "WYY. YYY. YYY. YYY. YYYY"
        db "Y.Y. W.Y. Y.Y. Y.Y. OYOO"
        db "Y.O. Y.W. Y.O. Y.O. OO.O"
        db "YYO. YYO. YWO. YYO. O.OO"
        db ".Y.. .Y.. .W.. .Y.. .O.."
        db ".YO. .YO. .YO. .WO. O..O"
        db ".Y.. .Y.. .Y.. .W.. ..O."
        db ".YO. .YO. .YO. .YO. O..."
        db 0
